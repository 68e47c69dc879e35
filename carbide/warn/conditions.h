// What two run-time tests say of each other: that a chain of `else if` leaves no case over, as after `a < b`
// and `a >= b`; or that both can hold, as `x > 0` and `x < 7` can.
#pragma once

#include "warn/tracker.h"

// What the failed tests of a chain say of two values.
typedef struct ElseChain {
  const IrStmt *next; // the `if` that goes on with it, or NULL
  uint64_t values;    // a hash of the two
  unsigned outcomes;  // by bit: the first may still be less, equal or greater
} ElseChain;

// The chain once the test of this `if` has failed too. It is a new one unless `branch` is the next of
// `chain`.
ElseChain extend_chain(Tracker *tracker, ElseChain chain, const IrStmt *branch);

// The values of an integer that pass a test. With no symbol, the test is of another kind.
typedef struct PassingRange {
  uint64_t symbol;
  int64_t low, high;
} PassingRange;

// Those for which `test` is true, or else false.
PassingRange passing_range(Tracker *tracker, const IrExpr *test, bool holds);
bool ranges_meet(PassingRange a, PassingRange b);
