// peer: talk
// Each pair of threads shares a word. The peer sends without waiting for us, so its wavelets give no order.
sp socket rx, tx;
sp a[16], b[16], c[16], d[16], e[16], y, z, store[2];
sp fifo q = {.mem=store};
xp zero, n = 16, count, slot[2];

function bump() { count <+- 1; }                     // finds: race: count

parallel {
  ∀i in [0, n) tx[] <- a[i + zero];                  // finds: race: a[
  ∀i in [0, n) a[i] <- 2.;                           // other
  ∀i in [0, n) e[i] <- rx[];
}
parallel {
  ∀i in [0, n) tx[] <- b[i];                         // finds: race: b[
  ∀i in [0, n) b[i + zero] <- rx[];                  // other
}
parallel {
  ∀i in [0, n) c[i] <- rx[];                         // finds: race: c[3]
  y <- c[zero + 3];                                  // other
  ∀i in [0, n) tx[] <- e[i];
}
parallel {
  slot[zero] <- 1;                                   // finds: race: slot[0] is written here and written
  slot[0] <- 2;                                      // other
}
parallel { bump(); bump(); }
parallel {
  { d[zero] <- 1.; q[] <- 1.; q[] <- 1.; d[1] <- 1.; }  // finds: race: d[1]
  { y <- q[]; y <- d[0] * 0.; y <- q[] + d[1]; }        // other
}
{
  sp local[4] = 0.;
  parallel {
    local[zero] <- 1.;                               // finds: race: local[0]
    z <- local[0];                                   // other
  }
}
{
  xp v <- 0;
  parallel {
    v <- n;                                          // finds: race: v
    slot[1] <- v;                                    // other
  }
}
