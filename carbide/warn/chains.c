// Each test is a comparison, if only with zero. A NaN is left out of account.
#include "warn/chains.h"

enum { LESS = 1, EQUAL = 2, GREATER = 4, ANY_OUTCOME = LESS | EQUAL | GREATER };

ElseChain extend_chain(Tracker *tracker, ElseChain chain, const IrStmt *branch) {
  static const unsigned holds_for[] = {
      [IR_EQ] = EQUAL, [IR_NE] = LESS | GREATER, [IR_LT] = LESS, [IR_LE] = LESS | EQUAL};
  const IrExpr *test = branch->value;
  bool compares = test->kind == EXPR_OP && test->op >= IR_EQ && test->op <= IR_LE;
  ValueForm left = form_of(tracker, compares ? test->args[0] : test),
            right = compares ? form_of(tracker, test->args[1]) : (ValueForm){0};
  unsigned holds = holds_for[compares ? test->op : IR_NE];
  uint64_t first = form_hash(&left), second = form_hash(&right);
  if (first > second) holds = (holds & EQUAL) | (holds & LESS ? GREATER : 0) | (holds & GREATER ? LESS : 0);
  bool goes_on = chain.next == branch && chain.values == first + second;
  return (ElseChain){.next = branch->otherwise.count ? branch->otherwise.items[0] : NULL,
                     .values = first + second,
                     .outcomes = (goes_on ? chain.outcomes : ANY_OUTCOME) & ~holds};
}
