// Loops that hold a `print` or an `assert`.
//
// A vector instruction has no place between its elements for a probe, and a probe must not cost cycles. So
// the loop is *rehearsed*: just before its vector instructions, an aside (ir/aside.h) runs the whole loop as
// it was written. That prints and tests what each turn would, and forgets what it stores. An aside cannot
// send or receive, so a loop with a transfer stays scalar.
#include "ir/aside.h"
#include "vectorize/plan.h"

// The simulator ends an aside that runs too long, so a rehearsal keeps well below that, in IR nodes. One that
// calls another aside can only guess that one's length.
enum { LONGEST_REHEARSAL = 15000000, ASIDE_GUESS = 2000 };

static void note_volatile(void *context, IrExpr **slot) {
  *(bool *)context |= ((*slot)->traits & TRAIT_VOLATILE) != 0;
}

bool rehearse_loop(VectorPlan *plan, IrBlock *out) {
  IrStmt *loop = plan->levels[0].loop;
  bool is_timed = plan->endless || ir_moves_elements(loop);
  int64_t turns = total_turns(plan), length = (int64_t)ir_block_size(plan->body);
  IR_EACH (stmt, *plan->body) {
    is_timed |= ir_moves_elements(stmt);
    ir_visit_slots(stmt, note_volatile, &is_timed);
    is_timed |= stmt->kind == IR_STORE && ir_is_volatile(stmt->place);
    if (stmt->kind == IR_ASIDE) length += ASIDE_GUESS;
  }
  if (turns == UNKNOWN_TURNS)
    turns = plan->level_count == 1 && loop->temp->type == TYPE_I16 ? INT16_MAX : INT64_MAX;
  if (is_timed || turns > LONGEST_REHEARSAL / length) return false;
  ir_add_aside(plan->program, out, &(IrBlock){.items = &loop, .count = 1}, UINT32_MAX, loop->at);
  return true;
}
