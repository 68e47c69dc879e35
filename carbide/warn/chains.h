// Tells when a chain of `else if` leaves no case over, as `if (a < b) ... else if (a >= b) ...` does.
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
