// No index leaves its dimension, though the code may compute one that would.
sp a[4][4], x[8], y;
xp t[4][4], top, zero, one = 1, four = 4, nine = 9;
sp flat[1] address(0x1000), moved[2][2];

function total(sp v[]) { sp s <- ∑ i in [0, v.size) v[i]; return s; }
function push() { top <- 7; return 1; }

if (nine < 4) a[0][nine] <- 1.;
y <- nine < 4 && a[0][nine] > 0. ? a[0][nine] : 0.;
∀i in [0, zero) a[0][nine] <- 1.;
∀i in [0, zero) ∀j in [0, 6) a[i][j] <- 1.;
∀i in [0, 4) ∀j in [0, i + 1) a[i][j] <- 1.;
∀i in [0, 4) ∀j in [0, four) a[i][3 - j] <+- 1.;
∀i in [0, 4) ∀j in [0, 8) if (j < four) t[i][j] <- j;
∀i in [0, 4) ∀j in [0, 9) { if (j == four) break; t[i][j] <- i; }
∀n in [0, 5) y <+- total(a[1].slice(0, n)) + total(a[2].slice(n, 4));
∀i in [0, 2) y <+- total(a[one].slice(i, i + 3));
y <- total(a[1].slice(nine, nine));
{
  let none = x.slice(0, zero);
  y <- none.size > 0 ? none[0] : 0.;
}
t[1][top] <+- push();
top <- 0;
t[1][top] <- push();
top <- 0;
∀i in [0, 4) {
  a[1][top] <- (a[2][top] + y) * y * 0.25;
  top <+- 1;
}
moved.base <- a.base;
y <- moved[0][nine];
