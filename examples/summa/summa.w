// C = A B by SUMMA. In step k, the kth tile of each row shares its block of A,
// and the kth of each column its block of B.
import collectives;

xp param N;
sp A[i=N][j=N], B[i=N][j=N], C[i=N][j=N];
sp a[N][N], b[N][N];

∀k in [0, team_size(ROW)) {
  if (position(ROW) == k) a <- A;
  if (position(COLUMN) == k) b <- B;
  parallel {
    broadcast_from(ROW, k, a);
    broadcast_from(COLUMN, k, b);
  }
  ∀l in [0, N) ∀i in [0, N) ∀j in [0, N) C[i][j] <+- a[i][l] * b[l][j];
}
