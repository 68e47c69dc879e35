// The end of a row of members: sums their vectors in turn, and multicasts the sum.
xp param STEPS, B, W;
sp socket up, back;
sp total[B];

let k in [0, B);
∀t in [0, STEPS) {
  ∀k total[k] <- 0.0;
  ∀m in [0, W) ∀k total[k] <+- up[];
  ∀k back[] <- total[k];
}
