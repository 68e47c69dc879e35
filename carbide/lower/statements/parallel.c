// Each child of `parallel` is a thread, and becomes one arm of an IR_PARALLEL.
#include "lower/statements/parallel.h"

#include "lower/cues.h"
#include "lower/emit.h"
#include "lower/scopes.h"
#include "lower/statements/statements.h"

void lower_parallel(Lower *lower, AstNode *node) {
  Context outside = lower->context;
  VEC(IrBlock) arms = {0};
  Declarations declarations = {0};
  outside.frame->waits = outside.frame->yields = true;
  VEC_EACH (each, node->items) {
    AstNode *child = *each;
    IrBlock arm = {0};
    // A declaration or a pragma serves the threads below it, and is no thread itself.
    bool is_thread = child->kind != AST_DECLARATION && child->kind != AST_LET && child->kind != AST_PRAGMA;
    lower->context.block = is_thread ? &arm : outside.block;
    lower->context.inherited.in_thread = is_thread || outside.inherited.in_thread;
    lower->context.inherited.thread = is_thread ? ++lower->threads : outside.inherited.thread;
    const IrScope *scope = lower->context.scope;
    if (is_thread) scope_open_arm(lower);
    lower_declaring(lower, child, &declarations);
    if (is_thread) lower->context.scope = scope;
    lower->context.block = outside.block;
    // A background transfer is only started, which needs no thread.
    if (arm.count == 1 && arm.items[0]->kind == IR_SPAWN)
      emit_block(lower, &arm);
    else if (arm.count)
      VEC_PUSH(lower->arena, arms, arm);
  }
  lower->context = outside;
  if (!arms.count) return;
  IrStmt *stmt = emit(lower, IR_PARALLEL);
  VEC_EACH (arm, arms) VEC_PUSH(lower->arena, stmt->arms, *arm);
  cue_declarations(lower, declarations);
}
