// y = A x. Each tile holds a block of A. The corner tile starts with all of x and ends with all of y.
import collectives;

xp param M, N;
xp const W = team_size(ROW), H = team_size(COLUMN);
xp const in_first_row = is_root(COLUMN), in_first_column = is_root(ROW);
sp A[m=M][n=N], x[n=W * N], y[m=H * M];
sp x_part[N], y_part[M];

if (in_first_row) scatter(ROW, x_part, x);
broadcast(COLUMN, x_part);
∀n in [0, N) ∀m in [0, M) y_part[m] <+- A[m][n] * x_part[n];
reduce_to_root(ROW, y_part, add);
if (in_first_column) gather(COLUMN, y, y_part);
