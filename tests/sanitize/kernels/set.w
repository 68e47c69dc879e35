// peer: echo
// Each local is written before the source reads it, though the code may load it sooner.
socket rx, tx;
xp zero, one = 1, five = 5, out, outs[8];
sp y, x[8] = 1.;
struct pair { xp a; sp b; } whole;

function through(xp v) {
  xp kept[2];
  kept[one] <- v;
  return kept[one];
}
function fill(xp v[]) { ∀i in [0, v.size) v[i] <- i; }

{
  xp v, w[2];
  if (zero) { v <- 1; w[0] <- 1; }
  out <- zero ? v + 1 : 2;
  out <- zero ? w[0] : 2;
  out <- zero && v > 3;
  if (one || w[0]) out <- 1;
  ∀i in [0, zero) outs[i] <- v * five + i;
  ∀i in [0, zero) outs[i] <- w[0];
}
out <- through(1) + through(2);
∀r in [0, 3) {
  xp row[4];
  fill(row);
  outs[r] <- row[3];
}
{
  xp previous <- 0;
  ∀r in [0, 4) {
    xp now;
    outs[r] <- previous;
    now <- outs[7] + r;
    outs[6] <- now;
    previous <- now;
  }
}
{
  xp steps[8];
  while (out < 11) { steps[out - 3] <- out; if (out > 3) outs[0] <- steps[out - 4]; out <+- 1; }
}
{
  struct pair p, q[2];
  xp part[8], copy[8];
  p.a <- 1;
  q[one] <- p;
  whole <- q[one];
  part[one] <- 2;
  copy <- part;
  out <- copy[1] + q[1].a;
  parallel { tx[] <- p;  q[0] <- rx[]; }
  out <- q[0].a;
}
{
  sp last, store[4];
  sp fifo q = {.mem=store};
  parallel { ∀i in [0, 4) tx[] <- x[i];  ∀i in [0, 4) last <- rx[]; }
  q[] <- last;
  y <- q[];
}
{
  iterator it = i in [0, 8) x[i];
  u64 saved;
  stream s;
  saved <- it;
  s <- saved;
  y <- s[];
}
