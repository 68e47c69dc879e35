// Choosing between two values on every turn.
//
// The instruction `select` takes its condition from a register, so it chooses the same side for all elements.
// A choice that varies is made of bit operations instead, which keep every bit of a NaN or a zero. A *mask*
// is all ones on the turns that take a side, and 0 on the others:
//
//   c ? a : 0     mask & a
//   c ? a : b     b ^ (mask & (a ^ b))
//
// `sanitize` must not report what the source did not choose, such as the infinity in `x == 0. ? y : 1. / x`.
// It forgets a value that meets a mask of zeros in slot a, but it cannot see that b cancels. So the second
// form is used only where b cannot hold a finding, and otherwise each side gets a mask of its own.
#include "vectorize/plan.h"

static StepOperand binary(VectorPlan *plan, Opcode opcode, StepOperand a, StepOperand b) {
  return add_step(plan, opcode, a, b, (StepOperand){0});
}

static bool is_constant(const StepOperand *operand, uint32_t bits) {
  return operand->kind == STEP_SCALAR && operand->scalar->kind == EXPR_CONST && operand->scalar->bits == bits;
}

bool is_truth(const StepOperand *operand) {
  return operand->kind == STEP_VALUE && operand->value->is_truth;
}

StepOperand plan_truth(VectorPlan *plan, StepOperand operand) {
  if (is_truth(&operand)) return operand;
  return binary(plan, operand.words == 1 ? OP_NE16 : OP_NE32, operand,
                constant_operand(plan, operand.words, 0));
}

// The side where `test` is `wanted`, and zeros elsewhere. A truth itself is a mask for a multiplication.
static StepOperand masked(VectorPlan *plan, StepOperand test, bool wanted, StepOperand side) {
  if (side.words == 1 && wanted) return binary(plan, OP_IMUL16, test, side);
  StepOperand mask = wanted ? binary(plan, OP_SUB16, constant_operand(plan, 1, 0), test)
                            : binary(plan, OP_ADD16, test, constant_operand(plan, 1, -1));
  if (side.words == 1) return binary(plan, OP_AND16, mask, side);
  return binary(plan, OP_AND32, binary(plan, OP_SEXT32, mask, (StepOperand){0}), side);
}

static void note_variable(void *context, const IrExpr *expr) {
  *(bool *)context |= expr->kind == EXPR_TEMP || expr->kind == EXPR_LOAD;
}

// That is a constant, a top-level variable, or a copy of one.
bool is_plain(const StepOperand *side) {
  if (side->kind == STEP_VALUE) return side->value->is_plain;
  if (side->kind == STEP_MEMORY) return side->object && ir_root(side->object)->storage == STORAGE_EXPORTED;
  bool has_variable = side->kind != STEP_SCALAR;
  if (!has_variable) ir_visit_expr(side->scalar, note_variable, &has_variable);
  return !has_variable;
}

static StepOperand flipped(VectorPlan *plan, StepOperand a, StepOperand b) {
  if (is_constant(&b, 0)) return a;
  if (a.kind != STEP_SCALAR || b.kind != STEP_SCALAR)
    return binary(plan, a.words == 1 ? OP_XOR16 : OP_XOR32, a, b);
  ScalarType type = a.words == 1 ? TYPE_U16 : TYPE_U32;
  return scalar_operand(ir_op(plan->program, IR_XOR, type, ir_retype(plan->program, a.scalar, type),
                              ir_retype(plan->program, b.scalar, type), NULL));
}

// `base`, but `other` where `test` is `wanted`.
static StepOperand overlaid(VectorPlan *plan, StepOperand base, StepOperand test, bool wanted,
                            StepOperand other) {
  return flipped(plan, masked(plan, test, wanted, flipped(plan, other, base)), base);
}

// The step that gave a value only passes an unset word on, and does not count as reading it.
static StepOperand copying(VectorPlan *plan, StepOperand result, bool copies) {
  VEC_EACH (step, plan->steps) step->copies |= copies && step->operands[SLOT_D].value == result.value;
  return result;
}

// `&&` and `||` come here as `c ? d : c` and `c ? c : d`.
static bool plan_connective(VectorPlan *plan, StepOperand test, StepOperand yes, StepOperand no,
                            StepOperand *result) {
  bool is_and = is_truth(&yes) && (same_operand(&no, &test) || is_constant(&no, 0));
  bool is_or = is_truth(&no) && (same_operand(&yes, &test) || is_constant(&yes, 1));
  if (!is_and && !is_or) return false;
  *result = binary(plan, is_and ? OP_AND16 : OP_OR16, test, is_and ? yes : no);
  result->value->is_truth = true;
  return true;
}

StepOperand plan_choice(VectorPlan *plan, StepOperand test, StepOperand yes, StepOperand no,
                        bool keeps_unset) {
  StepOperand result;
  if (test.kind == STEP_SCALAR)
    return copying(plan, add_step(plan, yes.words == 1 ? OP_SELECT16 : OP_SELECT32, yes, no, test),
                   keeps_unset && !is_plain(&no));
  test = plan_truth(plan, test);
  if (plan_connective(plan, test, yes, no, &result)) return result;
  bool sense = !test.value->opposite;
  if (!sense) test.value = test.value->opposite;
  keeps_unset &= !is_plain(&no);
  if (is_constant(&no, 0)) return masked(plan, test, sense, yes);
  if (is_constant(&yes, 0)) return copying(plan, masked(plan, test, !sense, no), keeps_unset);
  // A constant comes last if it can, so that `sanitize` sees where a NaN of the library's is made.
  if (is_plain(&yes) && !keeps_unset && (yes.kind == STEP_SCALAR || !is_plain(&no)))
    return overlaid(plan, yes, test, !sense, no);
  if (is_plain(&no)) return overlaid(plan, no, test, sense, yes);
  StepOperand taken = masked(plan, test, sense, yes);
  StepOperand other = copying(plan, masked(plan, test, !sense, no), keeps_unset);
  // An `or16` would hide a finding behind a 1, as `||` does.
  return copying(plan, binary(plan, yes.words == 1 ? OP_XOR16 : OP_XOR32, taken, other), keeps_unset);
}
