// The near end sends N wavelets and times their return. The far end sends them straight back.
import stopwatch;
xp param N, NEAR;
sp socket tx, rx;
sp out[N], back[N];
let i in [0, N);

if (NEAR) {
  start();
  parallel {
    ∀i tx[] <- out[i];
    ∀i back[i] <- rx[];
  }
  stop();
} else {
  ∀i tx[] <- rx[];
}
