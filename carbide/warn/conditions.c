// Each test is a comparison, if only with zero. A NaN is left out of account.
#include "warn/conditions.h"

enum { LESS = 1, EQUAL = 2, GREATER = 4, ANY_OUTCOME = LESS | EQUAL | GREATER };

typedef struct Comparison {
  ValueForm left, right;
  unsigned outcomes; // for which it holds
  bool is_float;
} Comparison;

static Comparison comparison_of(Tracker *tracker, const IrExpr *test) {
  static const unsigned holds_for[] = {
      [IR_EQ] = EQUAL, [IR_NE] = LESS | GREATER, [IR_LT] = LESS, [IR_LE] = LESS | EQUAL};
  if (test->kind != EXPR_OP || test->op < IR_EQ || test->op > IR_LE)
    return (Comparison){.left = form_of(tracker, test), .outcomes = holds_for[IR_NE]};
  ValueForm left = form_of(tracker, test->args[0]);
  return (Comparison){left, form_of(tracker, test->args[1]), holds_for[test->op],
                      type_is_float(test->args[0]->type)};
}

static Comparison mirrored(Comparison test) {
  unsigned outcomes =
      (test.outcomes & EQUAL) | (test.outcomes & LESS ? GREATER : 0) | (test.outcomes & GREATER ? LESS : 0);
  return (Comparison){test.right, test.left, outcomes, test.is_float};
}

ElseChain extend_chain(Tracker *tracker, ElseChain chain, const IrStmt *branch) {
  Comparison test = comparison_of(tracker, branch->value);
  uint64_t left = form_hash(&test.left), right = form_hash(&test.right);
  if (left > right) test = mirrored(test);
  bool goes_on = chain.next == branch && chain.values == left + right;
  return (ElseChain){.next = branch->otherwise.count ? branch->otherwise.items[0] : NULL,
                     .values = left + right,
                     .outcomes = (goes_on ? chain.outcomes : ANY_OUTCOME) & ~test.outcomes};
}

PassingRange passing_range(Tracker *tracker, const IrExpr *test, bool holds) {
  Comparison comparison = comparison_of(tracker, test);
  if (form_is_constant(&comparison.left)) comparison = mirrored(comparison);
  unsigned outcomes = holds ? comparison.outcomes : ANY_OUTCOME & ~comparison.outcomes;
  if (comparison.is_float || comparison.left.term_count || !form_is_constant(&comparison.right) ||
      outcomes == (LESS | GREATER))
    return (PassingRange){0};
  int64_t bound = comparison.right.constant - comparison.left.constant, is_strict = !(outcomes & EQUAL);
  return (PassingRange){comparison.left.symbol, outcomes & LESS ? INT64_MIN : bound + is_strict,
                        outcomes & GREATER ? INT64_MAX : bound - is_strict};
}

bool ranges_meet(PassingRange a, PassingRange b) {
  return a.symbol && a.symbol == b.symbol && a.low <= b.high && b.low <= a.high;
}
