// A microthread cannot write a register, so `x <- rx[]` in an arm receives into a cell and then loads it.
// That load alone would give the arm tasks of its own. Where no other arm uses x, it moves to after the
// `parallel`.
#include "optimize/passes.h"

typedef struct Postponer {
  IrProgram *program;
  const IrStmt *parallel;
  const IrBlock *arm;
  struct TempUsers {
    const IrStmt *parallel; // the rest holds for this one
    const IrBlock *arm;     // the only one that uses the temp, or NULL
  } * users;                // by temp ID
} Postponer;

static void note_temp(Postponer *postponer, const IrTemp *temp) {
  struct TempUsers *users = &postponer->users[temp->id];
  if (users->parallel != postponer->parallel)
    *users = (struct TempUsers){postponer->parallel, postponer->arm};
  else if (users->arm != postponer->arm)
    users->arm = NULL;
}

static void note_expr(void *context, const IrExpr *expr) {
  if (expr->kind == EXPR_TEMP) note_temp(context, expr->temp);
}

static void note_statement(void *context, IrStmt *stmt) {
  if (ir_assigned_temp(stmt)) note_temp(context, ir_assigned_temp(stmt));
  ir_visit_exprs(stmt, note_expr, context);
}

static bool ends_by_loading_its_cell(const IrBlock *arm) {
  if (arm->count < 2) return false;
  const IrStmt *transfer = arm->items[arm->count - 2], *load = arm->items[arm->count - 1];
  if (!ir_is_threaded_transfer(transfer) || load->kind != IR_SET || load->value->kind != EXPR_LOAD)
    return false;
  const IrOperand *d = &transfer->vector->operands[SLOT_D];
  IrPlace cell = load->value->place;
  return d->kind == IR_WALK && cell.object && d->walk.start.object == cell.object &&
         cell.object->storage == STORAGE_HIDDEN && cell.object->words == cell.object->element_words;
}

static void postpone_loads(Postponer *postponer, IrStmt *parallel, IrBlock *after) {
  postponer->parallel = parallel;
  VEC_EACH (arm, parallel->arms) {
    postponer->arm = arm;
    ir_visit_block(arm, note_statement, postponer);
  }
  VEC_EACH (arm, parallel->arms) {
    if (!ends_by_loading_its_cell(arm)) continue;
    IrStmt *load = arm->items[arm->count - 1];
    if (postponer->users[load->temp->id].arm != arm) continue;
    arm->count--;
    VEC_PUSH(postponer->program->arena, *after, load);
  }
}

static void postpone_in_block(Postponer *postponer, IrBlock *block) {
  IrBlock rebuilt = {0};
  IR_EACH (stmt, *block) {
    for (size_t k = 0; ir_nested_block(stmt, k); k++) postpone_in_block(postponer, ir_nested_block(stmt, k));
    VEC_PUSH(postponer->program->arena, rebuilt, stmt);
    if (stmt->kind == IR_PARALLEL) postpone_loads(postponer, stmt, &rebuilt);
  }
  *block = rebuilt;
}

void postpone_cell_loads(IrProgram *program) {
  Postponer postponer = {.program = program,
                         .users = ARENA_ARRAY(program->arena, struct TempUsers, program->temps.count)};
  IrFunctionList functions = ir_live_functions(program);
  VEC_EACH (function, functions) postpone_in_block(&postponer, &(*function)->body);
}
