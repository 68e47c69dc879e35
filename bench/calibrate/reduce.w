// One PE of a sum of N floats along a row. It passes each partial sum on at once if STREAM, or else all together.
import stopwatch;
xp param N, FIRST, LAST, STREAM;
sp socket line;
sp own[N];
let i in [0, N);

start();
if (STREAM && !FIRST && !LAST) {
  ∀i line[] <- line[] + own[i];
} else {
  if (!FIRST) ∀i own[i] <+- line[];
  if (!LAST) ∀i line[] <- own[i];
}
stop();
