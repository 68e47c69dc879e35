// Each index leaves its row, slice or member, and stays inside its variable.
sp a[4][4], cube[3][3][3], x[8], y;
xp t[4][5], picks[2][2] = {{0, 5}, {1, 1}};
struct record { xp first[2]; xp second[3]; } r, rs[3];
xp zero, one = 1, two = 2, three = 3, four = 4, five = 5, minus = -1;

function fill(sp v[], xp n) {
  ∀i in [0, n) v[i] <- 1.;                           // finds: index 4 in a dimension of v that has size 4
}
function at(xp v[], xp k) {
  return v[k];                                       // finds: index 5 in a dimension of v that has size 5
}
function last(sp v[]) {
  return v[v.size - zero];                           // finds: index 3 in a dimension of v that has size 3
}
function poke(xp v[], xp k) {
  v[k] <- 0;                                         // finds: index 2 in a dimension of v that has size 2
}
function corner(sp m[][]) { return m[0][0]; }

a[1][five] <- 1.;                                    // finds: index 5 in a dimension of a that has size 4
y <- a[one][four];                                   // finds: index 4 in a dimension of a that has size 4
y <- a[two][minus];                                  // finds: index -1 in a dimension of a that has size 4
t[one][five] <+- 1;                                  // finds: index 5 in a dimension of t that has size 5
y <- cube[zero][three][one];                         // finds: index 3 in a dimension of cube that has size 3
y <- a[0][picks[zero][one]];                         // finds: index 5 in a dimension of a that has size 4
r.first[two] <- 1;                                   // finds: index 2 in a dimension of r.first that has size 2
rs[one].second[minus] <- 1;                          // finds: index -1 in a dimension of rs.second
∀j in [0, 5) a[0][j] <- 2.;                          // finds: index 4 in a dimension of a
∀j in [0, five) a[one][j] <- 2.;                     // finds: index 4 in a dimension of a
∀i in [0, 3) ∀j in [0, 4) a[i][j + 1] <- 3.;         // finds: index 4 in a dimension of a
∀i in [1, three) ∀j in [0, four) y <+- a[i][j - 1];  // finds: index -1 in a dimension of a
∀i in [0, 3) ∀j in [0, 3) t[i][i + 2 * j] <- 0;      // finds: index 5 in a dimension of t
∀i in [0, 3) a[i][four] <- 0.;                       // finds: index 4 in a dimension of a
∀j in [0, 4) x[j] <- (a[1][j + 1] + y) * a[2][j];    // finds: index 4 in a dimension of a
∀j in [0, 6) if (j != 4) t[1][j] <- j;               // finds: index 5 in a dimension of t
∀j in [0, 40) {
  y <- y * y * 0.;
  y <+- a[0][j / 8] * 0.5;                           // finds: index 4 in a dimension of a
}
y <- ∑ k in [0, five) a[1][k] * x[k];                // finds: index 4 in a dimension of a
fill(a[one], 5);
t[0][0] <- at(t[2], five) + at(t[one], 1);
y <- last(x.slice(one, four));
y <- corner(cube.slice(0, 2)[two]);                  // finds: index 2 in a dimension of cube that has size 2
y <- x.slice(2, 6)[four];                            // finds: index 4 in a dimension of x that has size 4
y <- x.slice(2, 6)[minus];                           // finds: index -1 in a dimension of x that has size 4
y <- a[1].slice(two, five)[0];                       // finds: index 4 in a dimension of a that has size 4
y <- a.transpose()[four][0];                         // finds: index 4 in a dimension of a that has size 4
y <- x.windows(3)[one][three];                       // finds: index 3 in a dimension of x that has size 3
y <- a[2].reverse()[four];                           // finds: index 4 in a dimension of a that has size 4
{
  let part = x.slice(0, three);
  three <- 8;
  y <- part[2];
  y <- part[four];                                   // finds: index 4 in a dimension of part that has size 3
  ∀i in [0, 6) part[i] <- 0.;                        // finds: index 3 in a dimension of part that has size 3
}
{
  xp k <- 0;
  sp local[2][2] = {0.};
  while (k < 3) {
    y <+- local[0][k];                               // finds: index 2 in a dimension of local
    k <+- 1;
  }
}
// So many arrays are passed by their addresses.
xp p0[2], p1[2], p2[2], p3[2], p4[2], p5[2], p6[2], p7[2], p8[2], p9[2][2];
poke(p0, 0); poke(p1, 0); poke(p2, 0); poke(p3, 0); poke(p4, 0); poke(p5, 0); poke(p6, 0); poke(p7, 0);
poke(p8, one); poke(p9[0], two);
t[3][five] <- 0;                                     // finds: index 20 of t, which has size 20
