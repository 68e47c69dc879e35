// Each new statement takes its line and its flags from the context.
#include "lower/emit.h"

bool waits_give_way(const Lower *lower) {
  const Inherited *inherited = &lower->context.inherited;
  return inherited->in_thread || inherited->attributes.values[ATTRIBUTE_UTHREAD];
}

IrStmt *emit(Lower *lower, IrStmtKind kind) {
  const Context *context = &lower->context;
  IrStmt *stmt = ir_add(lower->program, context->block, kind, context->at);
  stmt->scope = context->scope;
  stmt->threaded = waits_give_way(lower);
  stmt->forever = context->inherited.forever;
  stmt->scalar = !context->inherited.attributes.values[ATTRIBUTE_VECTORIZE];
  return stmt;
}

void emit_block(Lower *lower, const IrBlock *block) {
  VEC_EACH (stmt, *block) VEC_PUSH(lower->arena, *lower->context.block, *stmt);
}

IrExpr *emit_set(Lower *lower, IrTemp *temp, IrExpr *value) {
  IrStmt *stmt = emit(lower, IR_SET);
  stmt->temp = temp ? temp : ir_new_temp(lower->program, value->type, NULL);
  stmt->value = value;
  return ir_temp(lower->program, stmt->temp);
}

IrBlock *emit_into(Lower *lower, IrBlock *block) {
  IrBlock *before = lower->context.block;
  lower->context.block = block;
  return before;
}

IrExpr *word_constant(Lower *lower, int64_t value) {
  return ir_const(lower->program, TYPE_I16, value);
}

IrExpr *word_op(Lower *lower, IrOp op, IrExpr *a, IrExpr *b) {
  return ir_op(lower->program, op, TYPE_I16, a, b, NULL);
}
