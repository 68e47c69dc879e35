// Deciding whether waits give way to a background transfer.
//
// A background transfer is a spawned thread that never ends, such as `∀i in [0, ∞) tx[] <- rx[];`. If it is
// one instruction, a microthread runs it and the core is not involved. If it computes more, as with `(rx[] +
// 1) * 3`, it needs the core between its waits. The main thread normally holds the core while it waits, and
// would starve it. So this pass marks every statement `threaded`, which lets other tasks run during its
// waits.
//
// That would also let a handler start in the middle of the main thread, where the language promises that none
// does. So a kernel with a `forever dispatch` or a teardown handler is left alone. The pass reads the code as
// it was lowered, so that no optimization can change which waits give way.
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
