// y = max(A x + b, 0) for each token x, of which the host sends only the elements that are not zero. Handlers add up
// a tile's part of one token, while the main thread passes on its part of the token before.
xp param M, N, FIRST, LAST;
socket inputs;
sp socket sums;
sp A[n=N][m=M], b[m=M];
sp part[M], finished[M];
xp is_finished; // `finished` holds a part that has yet to be passed on
let m in [0, M);

forever dispatch(inputs) {
  value(sp x, xp n) { ∀m part[m] <+- A[n][m] * x; }
  end() {
    await (!is_finished);
    ∀m finished[m] <- part[m];
    ∀m part[m] <- 0.;
    is_finished <- 1;
  }
}

#pragma uthread enable on
forever {
  await (is_finished);
  if (FIRST) ∀m finished[m] <+- b[m];
  else ∀m finished[m] <+- sums[];
  if (LAST) ∀m finished[m] <- max(finished[m], 0.);
  ∀m sums[] <- finished[m];
  is_finished <- 0;
}
