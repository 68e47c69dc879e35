// peer: echo
// An `await` gives order, and the words of a queue of calls are the machine's own.
socket rx, tx;
u32 store[8];
fifo pending = {.mem=store, .socket=tx};
sp data[4], y, z, slots[2];
sp fifo q = {.mem=slots};
xp ready, one = 1, got;

forever dispatch(rx) {
  wavelet(sp v) { got <+- 1; }
}
parallel {
  { await (ready);  y <- data[one] + data[2]; }
  { tx[] <- 1.:sp;  data[1] <- 1.;  ready <- 1;  data[2] <- 1.; }
}
parallel {
  { await (q.len > 0);  y <- data[one]; }
  { data[1] <- 2.;  q[] <- 1.; }
}
parallel {
  ∀i in [0, 4) tx[] <- data[i];
  { await (got == 5);  ∀i in [0, 4) data[i] <- 0.; }
}
parallel {
  { await (ready);  z <- data[one]; }                // finds: race: data[1]
  { tx[] <- 1.:sp;  data[1] <- 3.; }                 // other
}
