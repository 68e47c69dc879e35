// Deciding whether waits give way to a background transfer.
//
// A background transfer is a spawned thread that never ends, such as `∀i in [0, ∞) tx[] <- rx[];`. If it is
// one instruction, a microthread runs it and the core is not involved. If it computes more, as with `(rx[] +
// 1) * 3`, it needs the core between its waits. The main thread and the handlers normally hold the core while
// they wait, and would starve it. So this pass marks those waits THREADED_FOR_BACKGROUND.
//
// The language promises that no other task starts during such a wait, and none but the background's does
// (tasks/forks.c). So a program cannot tell whether its waits were marked, and we may go by optimized code.
#include "threads/threads.h"
#include "vectorize/vectorize.h"

typedef struct CoreRivals {
  Arena *arena;
  IrBlock spawns;
  bool has_handlers;
} CoreRivals;

static void note_rival(void *context, IrStmt *stmt) {
  CoreRivals *rivals = context;
  if (stmt->kind == IR_SPAWN) VEC_PUSH(rivals->arena, rivals->spawns, stmt);
  if (stmt->kind == IR_DISPATCH) rivals->has_handlers |= stmt->dispatch->forever;
}

static void give_way(void *context, IrStmt *stmt) {
  (void)context;
  if (!stmt->threaded && ir_stmt_waits(stmt)) stmt->threaded = THREADED_FOR_BACKGROUND;
}

void give_way_to_background(IrProgram *program) {
  IrFunctionList functions = ir_live_functions(program);
  CoreRivals rivals = {program->arena, .has_handlers = program->teardown != NULL};
  VEC_EACH (function, functions) ir_visit_block(&(*function)->body, note_rival, &rivals);
  if (!rivals.spawns.count || are_single_transfers(program, rivals.spawns)) return;
  if (rivals.has_handlers && program->frugal) return;
  VEC_EACH (function, functions) ir_visit_block(&(*function)->body, give_way, NULL);
}
