// Chooses by the kind of node. Blocks, `if`, `while`, `forever` and the teardown handler are lowered here.
#include "lower/statements/statements.h"

#include "lower/attributes.h"
#include "lower/calls/results.h"
#include "lower/channels/channels.h"
#include "lower/channels/dispatch.h"
#include "lower/channels/sockets.h"
#include "lower/channels/transfers.h"
#include "lower/cues.h"
#include "lower/declarations/declarations.h"
#include "lower/emit.h"
#include "lower/expressions/expressions.h"
#include "lower/expressions/logic.h"
#include "lower/report.h"
#include "lower/scopes.h"
#include "lower/statements/assignments.h"
#include "lower/statements/loops.h"
#include "lower/statements/parallel.h"
#include "lower/values/constants.h"
#include "lower/values/types.h"
#include "lower/values/value.h"

void lower_sequence(Lower *lower, AstNodes statements) {
  AttributeSet outside = lower->context.inherited.attributes;
  const IrScope *scope = lower->context.scope;
  Declarations declarations = {0};
  VEC_EACH (statement, statements) lower_declaring(lower, *statement, &declarations);
  cue_declarations(lower, declarations);
  lower->context.scope = scope;
  lower->context.inherited.attributes = outside;
}

static void lower_branch(Lower *lower, IrBlock *block, AstNode *node) {
  Context outside = lower->context;
  lower->context.block = block;
  lower->context.conditional = true;
  if (node) lower_statement(lower, node);
  lower->context = outside;
}

static IrStmt *emit_if(Lower *lower, Lowered condition) {
  IrStmt *stmt = emit(lower, IR_IF);
  stmt->value = condition.kind == LOWERED_SCALAR && !is_float(condition.type) ? condition.expr
                                                                              : truth(lower, condition);
  return stmt;
}

static void lower_if(Lower *lower, AstNode *node) {
  Lowered condition = lower_condition(lower, node->condition);
  if (condition.kind == LOWERED_CONSTANT) {
    AstNode *taken = constant_real(condition) != 0 ? node->body : node->otherwise;
    if (taken) lower_statement(lower, taken);
  } else if (condition.kind != LOWERED_ERROR) {
    IrStmt *stmt = emit_if(lower, condition);
    lower_branch(lower, &stmt->body, node->body);
    lower_branch(lower, &stmt->otherwise, node->otherwise);
  }
}

static void lower_while(Lower *lower, AstNode *node) {
  IrBlock body = {0}, *outer = emit_into(lower, &body);
  lower->context.frame->last_stop = (Location){0};
  PendingMark mark = mark_begin(lower, node->at, true);
  Lowered condition = lower_condition(lower, node->condition);
  bool never_runs = condition.kind == LOWERED_ERROR ||
                    (condition.kind == LOWERED_CONSTANT && constant_real(condition) == 0);
  if (condition.kind == LOWERED_SCALAR)
    ir_add(lower->program, &emit_if(lower, condition)->otherwise, IR_BREAK, node->at);
  mark_end(lower, mark);
  emit_into(lower, outer);
  if (never_runs) {
    emit_block(lower, &body);
    return;
  }
  IrStmt *loop = emit(lower, IR_LOOP);
  loop->body = body;
  lower_branch(lower, &loop->body, node->body);
}

static void lower_forever(Lower *lower, AstNode *node) {
  Context outside = lower->context;
  lower->context.inherited.forever = true;
  lower->context.conditional |= node->exits_early;
  lower->context.block = &emit(lower, IR_LOOP)->body;
  lower_statement(lower, node->body);
  lower->context = outside;
}

static void lower_flip(Lower *lower, AstNode *member) {
  Channel *socket = lower_channel(lower, member->left, true);
  if (!socket) return;
  note_use(lower, socket, true, member->at);
  note_wait(lower, socket);
  emit(lower, IR_FLIP)->channel = socket->ir;
}

static void lower_evaluation(Lower *lower, AstNode *node) {
  AstNode *member = node->kind == AST_CALL && !node->items.count ? node->left : node;
  if (member->kind == AST_MEMBER && string_equal(member->name, "flip")) {
    lower_flip(lower, member);
    return;
  }
  Lowered value = settle(lower, lower_expression(lower, node, NO_HINT), NULL, NO_HINT);
  if (value.kind == LOWERED_SCALAR && value.expr->traits & TRAIT_READS)
    emit_set(lower, NULL, value.expr);
  else if (value.kind != LOWERED_ERROR && node->kind != AST_CALL)
    lower_error(lower, CODE_DOES_NOTHING, node->at,
                "this statement does nothing; expected an assignment or a call");
}

static void lower_reset(Lower *lower, AstNode *node) {
  const Channel *channel = lower_channel(lower, node, false);
  if (channel && channel->ir->kind == CHANNEL_ITERATOR)
    emit(lower, IR_REWIND)->channel = channel->ir;
  else if (channel)
    lower_error_about(lower, CODE_WRONG_KIND, "reset", node->at,
                      "only an iterator can be reset, and '%s' is none", channel->ir->name);
}

static void lower_import(Lower *lower, AstNode *node) {
  AttributeSet outside = lower->context.inherited.attributes;
  lower->context.inherited.attributes = lower->top.inherited.attributes;
  lower_sequence(lower, node->items);
  lower->context.inherited.attributes = outside;
}

static void lower_by_kind(Lower *lower, AstNode *node) {
  if (node->kind != AST_BLOCK && node->kind != AST_ASSIGN) {
    lower->context.to_flush = NULL;
    lower->context.is_nest = false;
  }
  switch (node->kind) {
  case AST_DECLARATION:
  case AST_LET: lower_declaration(lower, node); break;
  case AST_IMPORT: lower_import(lower, node); break;
  case AST_BLOCK: lower_sequence(lower, node->items); break;
  case AST_ASSIGN: lower_assignment(lower, node); break;
  case AST_EVALUATE: lower_evaluation(lower, node->left); break;
  case AST_IF: lower_if(lower, node); break;
  case AST_WHILE: lower_while(lower, node); break;
  case AST_FOREVER: lower_forever(lower, node); break;
  case AST_FOR: lower_for(lower, node); break;
  case AST_BREAK: emit(lower, IR_BREAK); break;
  case AST_CONTINUE: emit(lower, IR_CONTINUE); break;
  case AST_RETURN: lower_return(lower, node); break;
  case AST_RESET: lower_reset(lower, node->left); break;
  case AST_PARALLEL: lower_parallel(lower, node); break;
  default: lower_dispatch(lower, node);
  }
}

// A `while` marks its test, and the others here have no code of their own.
static void lower_marked(Lower *lower, AstNode *node) {
  if (node->kind == AST_BLOCK || node->kind == AST_IMPORT || node->kind == AST_WHILE ||
      node->kind == AST_FOREVER) {
    lower_by_kind(lower, node);
    return;
  }
  PendingMark mark = mark_begin(lower, node->at, node->kind == AST_FOR);
  lower_by_kind(lower, node);
  mark_end(lower, mark);
}

static void lower_teardown(Lower *lower, AstNode *node) {
  const IrFunction *first = lower->program->teardown;
  if (first && first->at.source == node->at.source && first->at.offset == node->at.offset) return;
  if (first)
    unit_redeclared(lower->unit, node->at, first->at,
                    "a teardown handler is already declared; a kernel has one");
  Context outside = enter_task(lower, "teardown", node->at);
  lower->program->teardown = lower->context.frame->ir;
  IrScope *gap = scope_open_handler(lower, "teardown", &outside, false);
  lower_marked(lower, node);
  scope_close_handler(lower, gap, &outside);
  leave_task(lower, outside);
}

void lower_statement(Lower *lower, AstNode *node) {
  if (lower->context.frame->is_refused) return;
  if (node->kind == AST_PRAGMA) apply_attribute(lower, node->left, false);
  if (node->kind == AST_PRAGMA || node->kind == AST_FUNCTION || node->kind == AST_MAIN ||
      !descend(lower, node->at))
    return;
  Context outside = lower->context;
  lower->context.at = node->at;
  VEC_EACH (attribute, node->attributes) apply_attribute(lower, *attribute, false);
  if (node->is_teardown)
    lower_teardown(lower, node);
  else
    lower_marked(lower, node);
  lower->context = outside;
  ascend(lower);
}
