// Conjugate gradients for Poisson's equation A u = b, where A is the five-point Laplacian with a rim of 0.
import collectives;
import math;

xp param N, MOST_STEPS = 1000;
sp param TOLERANCE = 1e-6;
sp b[i=N][j=N], u[i=N][j=N], residual;
xp steps;
sp r[N][N], Ap[N][N], padded[N + 2][N + 2];
let p = padded.slice(1, N + 1).slice(1, N + 1, 1);
let i in [0, N);
let j in [0, N);

function dot(sp const x[][], sp const y[][]) {
  sp total <- 0.0;
  ∀i ∀j total <+- x[i][j] * y[i][j];
  all_reduce(GRID, total, add);
  return total;
}

r <- b;
p <- b;
sp rho <- dot(r, r), goal <- rho * TOLERANCE * TOLERANCE;
// Every tile gets the same bits from all_reduce, so all leave the loop together.
while (rho > goal && steps < MOST_STEPS) {
  halo(GRID, padded, 1);
  ∀i ∀j Ap[i][j] <- 4.0 * p[i][j] - padded[i][j + 1] - padded[i + 2][j + 1]
                                  - padded[i + 1][j] - padded[i + 1][j + 2];
  sp alpha <- rho / dot(p, Ap), before <- rho;
  ∀i ∀j u[i][j] <+- alpha * p[i][j];
  ∀i ∀j r[i][j] -= alpha * Ap[i][j];
  rho <- dot(r, r);
  sp beta <- rho / before;
  ∀i ∀j p[i][j] <- r[i][j] + beta * p[i][j];
  steps <+- 1;
}
residual <- sqrt(rho);
