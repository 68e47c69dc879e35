// N multiply-adds of length N.
import stopwatch;
xp param N, HALF;

xp const SINGLES = HALF ? 1 : N, HALVES = HALF ? N : 1;
sp A[SINGLES][SINGLES], x[SINGLES], y[SINGLES];
hp B[HALVES][HALVES], v[HALVES], w[HALVES];

start();
// Left alone, the compiler would make all N a single instruction.
[[vectorize.enable(off)]] ∀j in [0, N) [[vectorize.enable(on)]] {
  if (HALF) ∀i in [0, N) w[i] <+- B[j][i] * v[j];
  else ∀i in [0, N) y[i] <+- A[j][i] * x[j];
}
stop();
