// In each step, every cell becomes the mean of itself and its four neighbours. Right, but slow.
import halo;
xp param STEPS;

let r ∈ [0, B);
let c ∈ [0, B);

∀step ∈ [0, STEPS) {
  exchange();
  ∀r ∀c u[r][c] <+- padded[r + 1][c];
  ∀r ∀c u[r][c] <+- padded[r + 1][c + 2];
  ∀r ∀c u[r][c] <+- padded[r][c + 1];
  ∀r ∀c u[r][c] <+- padded[r + 2][c + 1];
  ∀r ∀c u[r][c] ← u[r][c] / 5.0;
}
