// An `await` is a loop that tests its condition, and sleeps between the tests:
//
//   loop
//     if finished
//       break
//     sleep
//
// threads/awaits.c finds what the condition reads, and whatever then changes one of those ends the sleep.
#include "lower/statements/await.h"

#include "lower/effects.h"
#include "lower/emit.h"
#include "lower/expressions/logic.h"
#include "lower/scopes.h"
#include "lower/values/value.h"

Lowered lower_await(Lower *lower, AstNode *call, Hint hint) {
  (void)hint;
  uint32_t first_own = (uint32_t)lower->program->objects.count;
  IrStmt *loop = emit(lower, IR_LOOP);
  IrBlock *outer = emit_into(lower, &loop->body);
  PendingMark mark = mark_begin(lower, lower->context.at, true);
  Lowered condition = lower_condition(lower, call->items.items[0]);
  IrStmt *test = emit(lower, IR_IF);
  test->value = condition.kind == LOWERED_SCALAR && !is_float(condition.type) ? condition.expr
                                                                              : truth(lower, condition);
  ir_add(lower->program, &test->body, IR_BREAK, test->at);
  mark_end(lower, mark);
  bool has_failed =
      condition.kind == LOWERED_ERROR ||
      refuse_effects(lower, &loop->body, first_own, call->at, "the condition of 'await' runs no code");
  emit(lower, IR_SLEEP)->threaded = THREADED;
  emit_into(lower, outer);
  LowerFrame *frame = lower->context.frame;
  frame->waits = frame->yields = frame->may_stop = true;
  return has_failed ? ERROR_VALUE : (Lowered){.kind = LOWERED_NOTHING, .at = call->at};
}
