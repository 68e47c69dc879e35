// Each marked line reads a local that nothing has written.
xp zero, one = 1, five = 5, counts[2] = {8, 2}, out, outs[8];
sp y;
struct pair { xp a; sp b; } whole;

function sometimes(xp sets) {
  xp kept[2];
  if (sets) kept[0] <- 7;
  return kept[0] + 1;                                // finds: kept[0] is read
}
function half() {
  struct pair p;
  p.a <- 1;
  return p;
}
function add_up(xp v[]) {
  xp s <- 0;
  ∀i in [0, v.size) s <+- v[i];                      // finds: some[5] is read
  return s;
}

{
  xp seen[8];
  ∀i in [0, five) seen[i] <- i;
  out <- seen[4];
  out <- seen[5];                                    // finds: seen[5] is read
  ∀i in [0, 8) outs[i] <- seen[i] + 1;               // finds: seen[5] is read
  if (seen[6]) out <- 1;                             // finds: seen[6] is read
  outs[seen[7] & 1] <- 1;                            // finds: seen[7] is read
  outs <- seen;                                      // finds: seen[5] is read
  xp t <- seen[7];                                   // finds: seen[7] is read
  out <- t * five;
  print("{}", seen[6]);                              // finds: seen[6] is read
}
{
  xp some[8];
  ∀i in [0, five) some[i] <- i;
  out <- add_up(some);
}
∀r in [0, 2) {
  xp row[8];
  ∀i in [0, counts[r]) row[i] <- 1;
  outs[r] <- row[5];                                 // finds: row[5] is read
}
out <- sometimes(one);
out <- sometimes(zero);
{
  xp v;
  if (zero) v <- 1;
  out <- v + 1;                                      // finds: v is read
}
∀r in [0, five) {
  sp s;
  if (r == 0) s <- 1.;
  y <- s;                                            // finds: s is read
}
{
  sp s;
  ∀i in [0, five) s <+- y;                           // finds: s is read
  y <- s;
}
{
  struct pair p <- half(), q;
  q <- p;
  whole <- q;
  out <- q.a;
  y <- q.b;                                          // finds: p is read
}
{
  sp grid[2][3];
  xp k <- 0;
  while (k < five) { grid[k / 3][k % 3] <- 1.; k <+- 1; }
  y <- grid[1][2] * 2.;                              // finds: grid[1][2] is read
}
{
  xp v;
  parallel { if (zero) v <- 1;  out <- 2; }
  out <- v;                                          // finds: v is read
}
{
  xp v;
  if (zero) v <- 1;
  ∀i in [0, five)
    outs[i % 3] <- v * v + i;                        // finds: v is read
}
∀r in [0, 2) while (out < 100) out <+- 7;
{
  xp late[4];
  while (out < 200) out <+- late[one] + 50;          // finds: late[1] is read
}
