// Loops that take their body as a function. The destination comes first and the function last.
// Each is the loop that one would write by hand, and means its iterations in order.

// Operators to pass, beside the built-in min, max and abs.
inline function add<T>(T a, T b) -> T { return a + b; }
inline function subtract<T>(T a, T b) -> T { return a - b; }
inline function multiply<T>(T a, T b) -> T { return a * b; }

// A size that only the run knows is checked by the simulator, which costs no cycles.
inline function patterns_match<T, U>(T const to[][][], U const from[][][]) {
  if (is_constant(to.size(0) + to.size(1) + to.size(2) + from.size(0) + from.size(1) + from.size(2)))
    static_assert(to.size(0) == from.size(0) && to.size(1) == from.size(1) && to.size(2) == from.size(2),
                  "the arrays must have one shape; a slice can trim the larger");
  else
    assert(to.size(0) == from.size(0) && to.size(1) == from.size(1) && to.size(2) == from.size(2));
}

inline function map<T, U>(T to[][][], U const from[][][], function f) {
  patterns_match(to, from);
  ∀i in [0, to.size(0)) ∀j in [0, to.size(1)) ∀k in [0, to.size(2)) to[i][j][k] <- f(from[i][j][k]);
}

inline function zip<T, U, V>(T to[][][], U const a[][][], V const b[][][], function f) {
  patterns_match(to, a);
  patterns_match(to, b);
  ∀i in [0, to.size(0)) ∀j in [0, to.size(1)) ∀k in [0, to.size(2))
    to[i][j][k] <- f(a[i][j][k], b[i][j][k]);
}

inline function reduce<T>(T const from[][][], T start, function f) -> T {
  T so_far <- start;
  ∀i in [0, from.size(0)) ∀j in [0, from.size(1)) ∀k in [0, from.size(2))
    so_far <- f(so_far, from[i][j][k]);
  return so_far;
}

// to[k] is from[0] to from[k], combined. Each row of the innermost dimension starts afresh.
inline function scan<T, U>(T to[][][], U const from[][][], function f) {
  patterns_match(to, from);
  if (to.size(2) > 0) ∀i in [0, to.size(0)) ∀j in [0, to.size(1)) {
    T so_far <- from[i][j][0];
    to[i][j][0] <- so_far;
    ∀k in [1, to.size(2)) {
      so_far <- f(so_far, from[i][j][k]);
      to[i][j][k] <- so_far;
    }
  }
}

// to[k] is f of the `width` elements that start at from[k], along the innermost dimension.
inline function slide<T, U>(T to[][][], U const from[][][], xp const width, function f) {
  let windows = from.windows(width, 2);
  if (is_constant(to.size(2) + from.size(2)))
    static_assert(to.size(2) == windows.size(2),
                  "slide gives one value a window: the size less the width, plus 1");
  patterns_match(to, from.slice(0, windows.size(2), 2));
  ∀i in [0, to.size(0)) ∀j in [0, to.size(1)) ∀k in [0, to.size(2)) to[i][j][k] <- f(windows[i][j][k]);
}
