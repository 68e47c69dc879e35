// A PE's B by B block of the plate, and the halo around it: copies of its neighbours' nearest cells.
xp param B;
sp socket east, west, north, south;  // each is named for the way that its stream flows

sp u[row=B][col=B];
sp padded[B + 2][B + 2];

// Puts u in the middle of `padded`, and the neighbours' cells around it.
function exchange() {
  let k ∈ [0, B);
  parallel {
    ∀k east[] ← u[k][B - 1];
    ∀k west[] ← u[k][0];
    ∀k north[] ← u[B - 1][k];
    ∀k south[] ← u[0][k];
    ∀k padded[k + 1][0] ← east[];
    ∀k padded[k + 1][B + 1] ← west[];
    ∀k padded[0][k + 1] ← north[];
    ∀k padded[B + 1][k + 1] ← south[];
  }
  ∀r ∈ [0, B) ∀k padded[r + 1][k + 1] ← u[r][k];
}
