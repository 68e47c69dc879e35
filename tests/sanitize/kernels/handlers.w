// peer: echo
// Handlers run to their end, so they may share words with one another and with main.
sp socket rx, tx;
sp total, seen, buffer[4], rows[2][4];
xp count;
forever dispatch(rx) {
  wavelet(sp v) { total <+- v; buffer[count & 3] <- v + 1.; count <+- 1; }
}
∀round in [0, 8) {
  [[uthread.enable(on)]] ∀i in [0, 4) tx[] <- rows[round & 1][i];
  seen <+- total + buffer[0];
  total <- 0.;
}
