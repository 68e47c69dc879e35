// y = max(A x + b, 0) for each token x that the host sends. A tile holds a block of A, and never more than
// one token. It adds its product to the sums that pass along its row.
xp param N, FIRST, LAST;
sp socket token, sums;
sp A[m=N][n=N], b[m=N];
sp x[N], y[N];
let m in [0, N);
let n in [0, N);

forever {
  ∀n x[n] <- token[];
  if (FIRST) ∀m y[m] <- b[m];
  else ∀m y[m] <- sums[];
  ∀n ∀m y[m] <+- A[m][n] * x[n];
  if (LAST) ∀m sums[] <- max(y[m], 0.);
  else ∀m sums[] <- y[m];
}
