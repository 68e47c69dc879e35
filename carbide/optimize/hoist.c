// Computes before a loop the arithmetic that is the same on every turn.
#include "ir/cues.h"
#include "optimize/passes.h"

// Each hoisted value holds a register for the whole loop.
enum { MOST_HOISTED = 6 };

typedef struct Hoister {
  IrProgram *program;
  VEC(const IrStmt *) assigned_in; // by temp id: the last loop under study that assigns it
  const IrStmt *loop, *stmt;       // the latter is being rewritten
  bool mode_may_change;            // the loop may write the rounding mode
  IrBlock *before;
  IrExpr *values[MOST_HOISTED], *temps[MOST_HOISTED];
  size_t count;
} Hoister;

static void note_writes(void *context, IrStmt *stmt) {
  Hoister *hoister = context;
  IrTemp *temp = ir_assigned_temp(stmt);
  if (temp) hoister->assigned_in.items[temp->id] = hoister->loop;
  const IrOperand *destination = stmt->vector ? &stmt->vector->operands[SLOT_D] : NULL;
  hoister->mode_may_change |=
      stmt->kind == IR_CALL || stmt->kind == IR_DISPATCH || stmt->threaded ||
      (stmt->kind == IR_STORE && ir_is_volatile(stmt->place)) ||
      (destination && destination->kind == IR_WALK && ir_is_volatile(destination->walk.start));
}

// Its operands have been rewritten, so one that is invariant is by now a leaf.
static bool is_invariant_leaf(const Hoister *hoister, IrExpr *expr) {
  expr = ir_bare(expr);
  if (expr->kind != EXPR_TEMP) return expr->kind == EXPR_CONST || expr->kind == EXPR_ADDRESS;
  uint32_t id = expr->temp->id;
  return id >= hoister->assigned_in.count || hoister->assigned_in.items[id] != hoister->loop;
}

static IrExpr *hoist_expr(void *context, IrExpr *expr) {
  Hoister *hoister = context;
  if (expr->kind != EXPR_OP || expr->op == IR_COPY || expr->op >= IR_AND_THEN ||
      (expr->traits & TRAITS_OBSERVABLE))
    return expr;
  if ((expr->traits & TRAIT_ROUNDS) && hoister->mode_may_change) return expr;
  // An address absorbs an added constant for nothing.
  if (expr->op == IR_ADD && type_words(expr->type) == 1 && !type_is_float(expr->type) &&
      expr->args[1]->kind == EXPR_CONST)
    return expr;
  for (int k = 0; k < expr->arg_count; k++)
    if (!is_invariant_leaf(hoister, expr->args[k])) return expr;
  for (size_t k = 0; k < hoister->count; k++)
    if (ir_same_expr(hoister->values[k], expr)) return hoister->temps[k];
  if (hoister->count == MOST_HOISTED) return expr;
  hoister->values[hoister->count] = expr;
  return hoister->temps[hoister->count++] =
             ir_add_set(hoister->program, hoister->before, NULL,
                        ir_with_origin(hoister->program, expr, &hoister->stmt->at), hoister->loop->at);
}

static void hoist_from(Hoister *hoister, IrBlock *before, IrStmt *loop) {
  IrProgram *program = hoister->program;
  while (hoister->assigned_in.count < program->temps.count)
    VEC_PUSH(program->arena, hoister->assigned_in, NULL);
  *hoister =
      (Hoister){.program = program, .assigned_in = hoister->assigned_in, .loop = loop, .before = before};
  ir_visit_stmt(loop, note_writes, hoister);
  // Only what runs on every turn is worth it, and a probe must not add instructions.
  IR_EACH (stmt, loop->body) {
    hoister->stmt = stmt;
    if (!ir_is_probe(stmt)) ir_rewrite_stmt(program, stmt, hoist_expr, hoister);
  }
}

static void hoist_block(Hoister *hoister, IrBlock *block) {
  IrBlock out = {0};
  IR_EACH (stmt, *block) {
    for (size_t k = 0; ir_nested_block(stmt, k); k++) hoist_block(hoister, ir_nested_block(stmt, k));
    if (stmt->kind == IR_FOR || stmt->kind == IR_LOOP) hoist_from(hoister, &out, stmt);
    VEC_PUSH(hoister->program->arena, out, stmt);
  }
  *block = out;
}

void hoist_invariants(IrProgram *program) {
  Hoister hoister = {.program = program};
  IrFunctionList functions = ir_live_functions(program);
  VEC_EACH (function, functions) hoist_block(&hoister, &(*function)->body);
}
