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

static void note_timed(void *context, IrStmt *stmt) {
  bool *is_timed = context;
  *is_timed |= ir_moves_elements(stmt) || (stmt->kind == IR_STORE && ir_is_volatile(stmt->place)) ||
               (ir_stmt_traits(stmt) & TRAIT_VOLATILE);
}

// The most nodes that it can run through.
static double run_length(IrStmt *stmt) {
  if (stmt->kind != IR_FOR && stmt->kind != IR_IF)
    return (double)ir_block_size(&(IrBlock){.items = &stmt, .count = 1}) +
           (stmt->kind == IR_ASIDE) * ASIDE_GUESS;
  double length = stmt->kind == IR_IF ? stmt->value->size : 0;
  for (size_t k = 0; ir_nested_block(stmt, k); k++)
    IR_EACH (inner, *ir_nested_block(stmt, k)) length += run_length(inner);
  int64_t turns = 1;
  if (stmt->kind == IR_FOR && !ir_constant_turns(stmt, &turns))
    turns = stmt->limit && stmt->temp->type == TYPE_I16 ? INT16_MAX : INT32_MAX;
  return length * (double)turns;
}

bool rehearse_loop(IrProgram *program, IrBlock *out, IrStmt *loop) {
  bool is_timed = ir_moves_elements(loop);
  ir_visit_block(&loop->body, note_timed, &is_timed);
  if (is_timed || run_length(loop) > LONGEST_REHEARSAL) return false;
  ir_add_aside(program, out, &(IrBlock){.items = &loop, .count = 1}, UINT32_MAX, loop->at);
  return true;
}

bool remove_probes(IrBlock *block) {
  bool found = false;
  size_t kept = 0;
  IR_EACH (stmt, *block) {
    found |= ir_is_probe(stmt);
    for (size_t k = 0; ir_nested_block(stmt, k); k++) found |= remove_probes(ir_nested_block(stmt, k));
    if (!ir_is_probe(stmt)) block->items[kept++] = stmt;
  }
  block->count = kept;
  return found;
}
