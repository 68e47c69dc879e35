// Adds up rows of A, each scaled by a message, and hands over the total when asked.
xp param N;  // rows of A
xp param W;  // columns of A
socket rx;
socket tx;

hp A[n=N][m=W] = {{0, 1, 2, 3}, {4, 5, 6, 7}, {8, 9, 10, 11}, {12, 13, 14, 15}};
hp Y[m=W];  // the total so far; it starts at zero

forever matvec dispatch(rx) {
  wavelet(hp scale, xp row) {
    ∀col ∈ [0, W) Y[col] <+- A[row][col] * scale;
  }
  flush() {
    ∀col ∈ [0, W) tx[] ← Y[col];
    ∀col ∈ [0, W) Y[col] ← 0;
  }
}
