// y = bias + 0.5 * x, by a vector instruction; then total = the sum of 1 to count, by a loop.
kernel scale arch(sdr);

variable sp x[n=4] address(0x0000);
variable sp y[n=4] address(0x0008);
variable sp bias address(0x0010) = { 0x0000, 0x3f80 };
variable xp count address(0x0012) = { 10 };
variable xp total address(0x0013);
vector x_b register(T10) = { .base=x, .length=4, .stride=2 };
vector y_d register(T20) = { .base=y, .length=4, .stride=2 };

task main id(8) status(active) {
  fmacs [T20] = [bias], [T10], 0x3f000000;
  ld16 R1 = [count];
  mov16 R2 = 0;
again:
  add16 R2 = R2, R1;
  loop16 R1 = again;
  print "total is {}" (xp R2) { }
  st16 [total] = R2;
}
