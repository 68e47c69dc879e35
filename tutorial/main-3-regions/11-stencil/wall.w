// A cold wall: answers each cell that it is sent with a 0.
socket rx, tx;

forever dispatch(rx) {
  wavelet() { tx[] ← 0:sp; }
}
