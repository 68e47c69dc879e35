// peer: call
// An index that comes in a wavelet leaves its row.
socket rx;
hp m[2][4];
xp one = 1;
m[one][(xp)rx[]] <- 1.;                              // finds: index -2 in a dimension of m that has size 4
forever dispatch(rx) {
  wavelet(hp v, xp i) { m[0][i] <+- v; }             // finds: index 6 in a dimension of m that has size 4
  clear(xp row, xp column) { m[row][column] <- 0.; } // finds: index 5 in a dimension of m that has size 4
}
