// Elementary functions. Each takes an sp or an hp and returns the same type; an integer gives an sp.
// All work in sp, and expect the rounding mode that a PE starts with. docs/library.md has their errors.

sp const math_ln2_high = 0x1.62e4p-1;   // short enough that its product with an exponent is exact
sp const math_ln2_low = 0x1.7f7d1cp-20;
sp const math_shifter = 0x1.8p23;       // adding it rounds to an integer, which the sum's low bits hold
u32 const math_infinity_bits = 0x7f800000;
u32 const math_least_normal_bits = 0x00800000;

inline function math_like<T>(T example, sp value) { return (T)value; }
inline function math_nan() { return bitcast(sp, 0x7fc00000:u32); }
inline function math_power_of_two(i32 n) { return bitcast(sp, (n + 127) << 23); }

inline function math_is_positive_finite(sp x) { return bitcast(u32, x) - 1 < math_infinity_bits - 1; }
inline function math_is_tiny(sp x) { return bitcast(u32, x) < math_least_normal_bits; }

// One Newton step toward 1 / sqrt(x), which doubles the correct digits of y.
inline function math_refine(sp x, sp y) {
  sp root <- x * y, half <- 0.5 * y;
  sp residue <- 1.0 - root * y;
  return y + half * residue;
}

// Halving the bits of x halves its logarithm. The constant is Lomont's, and the result has 17 bits.
inline function math_rough_rsqrt(sp x) {
  return math_refine(x, math_refine(x, bitcast(sp, 0x5f375a86:u32 - (bitcast(u32, x) >> 1))));
}

function math_rsqrt(sp x) -> sp {
  if (!math_is_positive_finite(x)) {
    // Flipping the exponent's bits turns a zero into an infinity and back, as a division would.
    return x >= 0.0 ? bitcast(sp, bitcast(u32, x) ^ math_infinity_bits) : math_nan();
  }
  sp scale <- 1.0;
  if (math_is_tiny(x)) {
    x <- x * 0x1p24;
    scale <- 0x1p12;
  }
  return math_refine(x, math_rough_rsqrt(x)) * scale;
}

function math_sqrt(sp x) -> sp {
  if (!math_is_positive_finite(x)) return x < 0.0 ? math_nan() : x;
  sp scale <- 1.0;
  if (math_is_tiny(x)) {
    x <- x * 0x1p24;
    scale <- 0x1p-12;
  }
  sp y <- math_rough_rsqrt(x);
  sp root <- x * y, half <- 0.5 * y;
  sp residue <- x - root * root;
  return (root + residue * half) * scale;
}

// With x = n ln 2 + r, it is 2^n times the Taylor series of r.
function math_exp(sp x) -> sp {
  if (!(abs(x) < 104.0)) return x < 0.0 ? 0.0 : x * 0x1p127;
  sp shifted <- math_shifter + x * 0x1.715476p0;
  sp n <- shifted - math_shifter;
  sp r <- x - n * math_ln2_high;
  r -= n * math_ln2_low;
  sp p <- 1. / 720 + r * (1. / 5040);
  p <- 1. / 120 + r * p;
  p <- 1. / 24 + r * p;
  p <- 1. / 6 + r * p;
  p <- 0.5 + r * p;
  p <- 1.0 + r * p;
  p <- 1.0 + r * p;
  // In two factors, since 2^n alone may be out of range.
  i32 whole <- bitcast(i32, shifted) - bitcast(i32, math_shifter);
  i32 part <- whole >> 1;
  return p * math_power_of_two(part) * math_power_of_two(whole - part);
}

// With x = 2^n (1 + f) and s = f / (2 + f), it is n ln 2 + 2 atanh s.
function math_log(sp x) -> sp {
  if (!math_is_positive_finite(x)) return x == 0.0 ? -bitcast(sp, math_infinity_bits) : x < 0.0 ? math_nan() : x;
  i32 bias <- 0;
  if (math_is_tiny(x)) {
    x <- x * 0x1p24;
    bias <- 24;
  }
  i32 exponent <- (bitcast(i32, x) - 0x3f3504f3) >> 23;   // puts 1 + f between sqrt(1/2) and sqrt(2)
  sp f <- bitcast(sp, bitcast(i32, x) - (exponent << 23)) - 1.0;
  sp n <- exponent - bias;
  sp s <- f / (2.0 + f);
  sp square <- s * s;
  sp p <- 2. / 7 + square * (2. / 9);
  p <- 2. / 5 + square * p;
  p <- 2. / 3 + square * p;
  sp tail <- f - square * p;
  sp correction <- n * math_ln2_low;
  correction -= s * tail;
  sp fraction <- f + correction;
  return fraction + n * math_ln2_high;
}

// sin(x + quarters * pi / 2). Three parts of pi / 2 reduce x, and a Taylor series does the rest.
function math_sine(sp x, xp quarters) -> sp {
  if (!(abs(x) <= 0x1p22)) return math_nan();
  sp shifted <- math_shifter + x * 0x1.45f306p-1;
  sp n <- shifted - math_shifter;
  sp r <- x - n * 0x1.921fb6p0;
  r <+- n * 0x1.777a5cp-25;
  r <+- n * 0x1.ee59dap-50;
  quarters <+- (xp)bitcast(i32, shifted);
  sp square <- r * r, p;
  if (quarters & 1) {
    p <- 1. / 40320 - square * (1. / 3628800);
    p <- -1. / 720 + square * p;
    p <- 1. / 24 + square * p;
    p <- -0.5 + square * p;
    p <- 1.0 + square * p;
  } else {
    sp cube <- r * square;
    p <- -1. / 5040 + square * (1. / 362880);
    p <- 1. / 120 + square * p;
    p <- -1. / 6 + square * p;
    p <- x == 0.0 ? x : r + cube * p;
  }
  return quarters & 2 ? -p : p;
}

// Near 0 the formula cancels, so there it is the Taylor series.
function math_tanh(sp x) -> sp {
  sp size <- abs(x), y;
  if (size < 0.625) {
    sp square <- x * x;
    sp cube <- size * square;
    sp p <- 6404582. / 10854718875. - square * (443861162. / 1856156927625.);
    p <- -929569. / 638512875. + square * p;
    p <- 21844. / 6081075 + square * p;
    p <- -1382. / 155925 + square * p;
    p <- 62. / 2835 + square * p;
    p <- -17. / 315 + square * p;
    p <- 2. / 15 + square * p;
    p <- -1. / 3 + square * p;
    y <- size + cube * p;
  } else {
    y <- 1.0 - 2.0 / (math_exp(2.0 * size) + 1.0);
  }
  return bitcast(sp, bitcast(u32, y) | (bitcast(u32, x) & 0x80000000));
}

function math_floor(sp x) -> sp {
  if (!(abs(x) < 0x1p23) || x == 0.0) return x;
  sp near <- (i32)x;
  return near > x ? near - 1.0 : near;
}

inline function reciprocal<T>(T x) { return 1.0 / x; }
inline function sqrt<T>(T x) { return math_like(x * 1.0, math_sqrt(x)); }
inline function rsqrt<T>(T x) { return math_like(x * 1.0, math_rsqrt(x)); }
inline function exp<T>(T x) { return math_like(x * 1.0, math_exp(x)); }
inline function log<T>(T x) { return math_like(x * 1.0, math_log(x)); }
inline function sin<T>(T x) { return math_like(x * 1.0, math_sine(x, 0)); }
inline function cos<T>(T x) { return math_like(x * 1.0, math_sine(x, 1)); }
inline function tanh<T>(T x) { return math_like(x * 1.0, math_tanh(x)); }
inline function floor<T>(T x) { return math_like(x * 1.0, math_floor(x)); }
