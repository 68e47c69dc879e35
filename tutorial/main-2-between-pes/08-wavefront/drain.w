// The row's right edge: absorbs whatever comes.
socket rx;

forever dispatch(rx) {
  wavelet() { }
}
