// peer: echo
// Threads share words, but each has waited for the other, or they only read.
sp socket rx, tx;
sp a[16], b[16], c[2][8], x[8] = 1., y, z, store[2];
xp tokens[1], n = 16, one = 1;
sp fifo q = {.mem=store};
xp fifo ready = {.mem=tokens};

function norm(sp v[], sp scale) {
  sp squares[8], s <- 0.;
  ∀i in [0, 8) squares[i] <- (v[i] + scale) * v[i];
  ∀i in [0, 8) if (squares[i] > 0.) s <+- squares[i];
  return s;
}

parallel {
  ∀i in [0, n) tx[] <- a[i];
  ∀i in [0, n) a[i] <- rx[];
}
a[0] <- 1.;
parallel {
  ∀i in [0, 4) tx[] <- a[i];
  { ∀i in [0, 4) b[i] <- rx[];  ∀i in [0, 4) a[i] <- 0.; }
}
parallel {
  { ∀i in [0, n) b[i] <- 3.;  ready[] <- 1; }
  { xp token <- ready[];  ∀i in [0, n) y <+- b[i]; }
}
parallel {
  ∀i in [0, 8) { a[i] <- 2.; q[] <- 1.; }
  ∀i in [0, 8) { sp v <- q[]; a[i] <+- v; }
}
parallel { y <- norm(x, 1.);  z <- norm(x, 2.); }
∀step in [0, 6) parallel {
  ∀i in [0, 8) tx[] <- c[step & 1][i];
  ∀i in [0, 8) b[i] <- rx[];
  ∀i in [0, 8) c[1 - (step & 1)][i] <- x[i];
}
parallel {
  { parallel { a[0] <- 1.;  a[one] <- 1.; }  y <- a[0] + a[1]; }
  z <- a[2];
}
parallel {
  { y <- 1.; tx[] <- 1.; }
  { dispatch(rx) { wavelet(sp v) { z <- v; } }  y <- 2.; }
}
