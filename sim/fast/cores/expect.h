// A descriptor register that `ldt` can change gives its instructions no fixed plan. But it nearly always
// holds what the last `ldt` above them finds in the image. So that is *expected*, and native code checks for
// it.
#pragma once

#include "fast/cores/code.h"

// For an `ldt`, only SLOT_D has a register, and there is no plan.
struct Expectation {
  const FastPlan *plan;
  uint8_t loaded_slots[SLOT_S]; // as in Program
  Described described[SLOT_S];
};

// Sets `expected` wherever it can.
void expect_descriptors(FastOp *ops, Arena *arena, const Machine *machine, const Program *program);

// The plan that its native code follows.
static inline const FastPlan *expected_plan(const FastOp *op) {
  return op->expected ? op->expected->plan : op->plan;
}
