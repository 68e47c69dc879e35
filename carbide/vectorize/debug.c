// Which loops stay vector instructions under `debug`.
//
// A transfer that is one instruction on a microthread goes on without the core. As a scalar loop it would
// need the core for each turn, and a kernel in which some other code may keep the core could then deadlock.
// Such code is a handler, a background transfer, or a thread's `while`, which may be polling. A kernel with
// none of those has all its loops scalar.
#include "vectorize/plan.h"

typedef struct CoreSearch {
  Table seen; // the functions that a thread calls
  Arena *arena;
  bool is_found;
} CoreSearch;

static void note_loop(void *context, IrStmt *stmt) {
  CoreSearch *search = context;
  const IrFunction *callee = stmt->kind == IR_CALL ? stmt->function : NULL;
  search->is_found |= stmt->kind == IR_LOOP && !ir_await_sleep(stmt);
  if (!callee || table_get(&search->seen, &callee->id, sizeof callee->id)) return;
  table_put(search->arena, &search->seen, &callee->id, sizeof callee->id, stmt);
  ir_visit_block(&callee->body, note_loop, search);
}

static void note_rival(void *context, IrStmt *stmt) {
  CoreSearch *search = context;
  search->is_found |= stmt->kind == IR_DISPATCH || stmt->kind == IR_SPAWN;
  VEC_EACH (arm, stmt->arms) ir_visit_block(arm, note_loop, search);
}

bool must_keep_transfers(IrProgram *program) {
  CoreSearch search = {.arena = program->arena, .is_found = program->teardown || program->keeps_transfers};
  IrFunctionList functions = ir_live_functions(program);
  VEC_EACH (function, functions) ir_visit_block(&(*function)->body, note_rival, &search);
  return search.is_found;
}

bool suits_debugger(VectorPlan *plan, const IrStmt *loop) {
  bool is_transfer =
      plan->steps.count == 1 && (plan->endless || plan->threaded) && step_waits(plan->steps.items);
  return !plan->program->keeps_all || (is_transfer && plan->vectorizer->keeps_transfers) ||
         ir_is_in_library(plan->program, loop->at) || refuse(plan, REFUSE_DEBUG);
}
