// The heat equation, by explicit steps of a five-point stencil. The plate's rim stays at 0.
import collectives;

xp param N, STEPS;
sp const rate = 0.2;
sp u[i=N][j=N];
sp padded[N + 2][N + 2];
let inside = padded.slice(1, N + 1).slice(1, N + 1, 1);

∀step in [0, STEPS) {
  inside <- u;
  halo(GRID, padded, 1);
  ∀i in [0, N) ∀j in [0, N) {
    sp around <- padded[i][j + 1] + padded[i + 2][j + 1] + padded[i + 1][j] + padded[i + 1][j + 2];
    u[i][j] <- (1.0 - 4.0 * rate) * u[i][j] + rate * around;
  }
}
