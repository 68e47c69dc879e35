// Each marked line makes a NaN or an infinity of finite numbers. The others pass one on, or drop it.
import math;

sp zero, one = 1., big = 3e38, hundred = 100., minus = -1., y, z, x[8] = 1e20, w[8];
hp h, small = 300.;
i32 many = 100000;
xp none, flag;

function ratio(sp a, sp b) {
  return a / b;                                      // finds: an operation makes an infinity
}

y <- one / zero;                                     // finds: an operation makes an infinity of finite numbers, as an sp
z <- y * 2. + one;
z <- y - y;
z <- zero / zero;                                    // finds: an operation makes a NaN
y <- sqrt(z) + sin(z) + log(z) + exp(z) + tanh(z) + rsqrt(z) + floor(z);
h <- small * small;                                  // finds: as an hp
h <- big;                                            // finds: as an hp
h <- many;                                           // finds: as an hp
∀i in [0, 8) w[i] <- x[i] * x[i];                    // finds: an infinity
∀i in [0, 8) w[i] <- w[i] + one;
∀i in [0, 8) w[i] <- one / ((x[i] + one) * x[i]);    // finds: an infinity
y <- ∑ i in [0, 8) x[i] * x[i];                      // finds: an infinity
if (big + big > one) flag <- 1;                      // finds: an infinity
{
  sp t <- big * hundred;                             // finds: an infinity
  sp u <- t + one;
  y <- u * u + t;
}
{
  sp t <- one / zero;                                // finds: an infinity
  y <- t * 2.;
  ∀i in [0, 8) {
    sp square <- x[i] * x[i];                        // finds: an infinity
    w[i] <- square + one;
  }
  sp divisor <- zero;
  ∀i in [0, 8)
    w[i % 3] <- 1. / divisor;                        // finds: an infinity
}
y <- tanh(hundred / zero);                           // finds: an operation makes an infinity
y <- ratio(one, zero);
y <- zero == 0. ? 0. : one / zero;
flag <- zero != 0. && one / zero > 2.;
∀i in [0, 8) { sp t <- x[i] * zero; w[i] <- none ? one / t : t; }
{
  sp divisor <- zero;
  ∀i in [0, none) if (i & 1) flag <- 0; else w[i] <- 0.;
  ∀i in [0, none) w[i % 3] <- 1. / divisor;
}
y <- tanh(hundred) + tanh(big) + tanh(-big) + tanh(0.5 * hundred);
y <- exp(-big) + exp(-2. * hundred) + sqrt(zero) + sqrt(big) + log(big) + rsqrt(big) + floor(big);
y <- exp(hundred);                                   // finds: exp makes an infinity
y <- sqrt(minus);                                    // finds: sqrt makes a NaN
y <- log(zero);                                      // finds: log makes an infinity
y <- log(minus);                                     // finds: log makes a NaN
y <- rsqrt(zero);                                    // finds: rsqrt makes an infinity
y <- sin(big);                                       // finds: sin makes a NaN
h <- exp(small * 0.1);                               // finds: makes an infinity of finite numbers, as an hp
∀i in [0, 8) w[i] <- sqrt(minus * x[i]);             // finds: sqrt makes a NaN
y <- ∞;
z <- sin(y) + sqrt(-y);
