// peer: talk
// A handler writes what a transfer on a microthread is sending.
sp socket rx, tx;
sp buffer[64];
xp k;
forever dispatch(rx) {
  wavelet(sp v) { buffer[k] <- v; k <+- 1; }         // finds: race: buffer[
}
[[uthread.enable(on)]] ∀i in [0, 64) tx[] <- buffer[i];   // other
