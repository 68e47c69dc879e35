// A background transfer that computes may need the core between its waits, as a task. A wait on the main
// thread would starve it, so such waits move to microthreads, wherever that lets no handler in as well.
#include "threads/threads.h"

typedef struct CoreRivals {
  bool computes_in_background, has_handlers;
} CoreRivals;

static void note_operation(void *context, const IrExpr *expr) {
  CoreRivals *rivals = context;
  rivals->computes_in_background |= expr->kind == EXPR_OP;
}

static void note_background(void *context, IrStmt *stmt) {
  CoreRivals *rivals = context;
  rivals->computes_in_background |= stmt->kind == IR_CALL || stmt->kind == IR_IF;
  ir_visit_exprs(stmt, note_operation, rivals);
}

static void note_rival(void *context, IrStmt *stmt) {
  CoreRivals *rivals = context;
  if (stmt->kind == IR_SPAWN) ir_visit_block(&stmt->body, note_background, rivals);
  if (stmt->kind == IR_DISPATCH) rivals->has_handlers |= stmt->dispatch->forever;
}

static void give_way(void *context, IrStmt *stmt) {
  (void)context;
  stmt->threaded = true;
}

void give_way_to_background(IrProgram *program) {
  IrFunctionList functions = ir_live_functions(program);
  CoreRivals rivals = {.has_handlers = program->teardown != NULL};
  VEC_EACH (function, functions) ir_visit_block(&(*function)->body, note_rival, &rivals);
  if (!rivals.computes_in_background || rivals.has_handlers) return;
  VEC_EACH (function, functions) ir_visit_block(&(*function)->body, give_way, NULL);
}
