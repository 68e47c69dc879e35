// A call passes its arguments (arguments.c), which gives the key of the copy that it needs (specialize.h).
// If no copy suits, the callee's body is lowered now, in the middle of the caller's. Then the caller takes
// over what the callee does, such as waiting or using a socket, as if it did so itself.
#include "lower/calls/calls.h"

#include "lower/attributes.h"
#include "lower/bindings.h"
#include "lower/calls/arguments.h"
#include "lower/calls/results.h"
#include "lower/calls/specialize.h"
#include "lower/emit.h"
#include "lower/expressions/builtins.h"
#include "lower/expressions/expressions.h"
#include "lower/report.h"
#include "lower/scopes.h"
#include "lower/statements/statements.h"
#include "lower/values/bounds.h"
#include "lower/values/types.h"
#include "lower/values/value.h"
#include "lower/values/views.h"

enum { MAX_CALL_DEPTH = 1000 };

static void move_to_site(void *site, IrStmt *stmt) {
  stmt->at = *(Location *)site;
}

static void lower_body(Lower *lower, Arguments *arguments) {
  LowerFrame *frame = arguments->callee;
  AstNode *function = frame->function;
  IrFunction *ir = frame->ir = ir_new_function(lower->program, function->name, function->at);
  int errors = lower->unit->diagnostics->errors;
  ir->always_inline = function->is_inline;
  VEC_EACH (param, arguments->params) VEC_PUSH(lower->arena, ir->params, *param);
  IR_EACH (stmt, arguments->prologue) {
    if (stmt->kind == IR_STORE && stmt->place.object->storage == STORAGE_LOCAL)
      stmt->place.object->owner = ir;
  }
  ir->body = arguments->prologue;
  lower->context.block = &ir->body;
  scope_open_frame(lower, function->name);
  VEC_EACH (group, function->items) scope_add(lower, (*group)->items.items[0]);
  if (function->type) frame->result = resolve_type(lower, function->type);
  lower_statement(lower, function->body);
  frame->has_failed = lower->unit->diagnostics->errors > errors || lower->stopped;
  finish_returns(lower, frame);
  // A wait or a fault inside the library is reported at the user's statement.
  if (frame->may_stop && lower->context.inherited.site.source)
    ir_visit_block(&ir->body, move_to_site, &lower->context.inherited.site);
}

static LowerFrame *find_or_lower(Lower *lower, Arguments *arguments, Location call) {
  Context caller = lower->context;
  AstNode *function = arguments->callee->function;
  lower->context = (Context){.frame = arguments->callee,
                             .block = &arguments->prologue,
                             .at = function->at,
                             .inherited = caller.inherited};
  lower->context.inherited.site =
      unit_in_library(lower->unit, function->at) ? user_location(lower, call) : (Location){0};
  VEC_EACH (attribute, function->attributes) apply_attribute(lower, *attribute, true);
  Inherited start = lower->context.inherited;
  LowerFrame *frame = find_copy(arguments->callee->copies, start);
  if (!frame) {
    frame = arguments->callee;
    lower_body(lower, arguments);
    add_copy(lower, frame->copies, frame, start);
  }
  lower->context = caller;
  return frame;
}

static void take_effects(Lower *lower, const LowerFrame *callee) {
  LowerFrame *frame = lower->context.frame;
  frame->waits |= callee->waits;
  frame->yields |= callee->yields;
  frame->sums |= callee->sums;
  frame->may_stop |= callee->may_stop;
  VEC_EACH (overrun, callee->overruns) {
    if (!lower->context.conditional && !frame->may_have_returned) add_overrun(lower, *overrun);
  }
}

// `check` finds recursion by name. Only a function that is handed itself gets this far.
static bool is_too_deep(Lower *lower, const LowerFrame *callee) {
  int depth = 0;
  for (const LowerFrame *frame = callee->caller; frame;
       frame = frame->outer ? frame->outer : frame->caller, depth++) {
    if (frame->copies != callee->copies) continue;
    lower_error(lower, CODE_RECURSION, callee->call,
                "recursion: '%s' calls itself, but a PE has no stack; use a loop", callee->function->name);
    return true;
  }
  if (depth > MAX_CALL_DEPTH) {
    lower_error(lower, CODE_OVER_LIMIT, callee->call,
                "recursion too deep: more than %d calls are in progress", MAX_CALL_DEPTH);
    lower->stopped = true;
  }
  return lower->stopped;
}

static Lowered call_function(Lower *lower, AstNode *function, AstNode *call, Hint hint) {
  LowerFrame *callee = frame_new(lower, function, NULL);
  callee->caller = lower->context.frame;
  callee->call = call->at;
  Arguments arguments = {.callee = callee, .by_address = has_enough_copies(lower, function)};
  if (!pass_arguments(lower, call, &arguments, hint)) return ERROR_VALUE;
  callee->copies = specializations_of(lower, arguments.key);
  if (is_too_deep(lower, callee)) return ERROR_VALUE;
  callee = find_or_lower(lower, &arguments, call->at);
  take_effects(lower, callee);
  IrStmt *stmt = emit(lower, IR_CALL);
  stmt->function = callee->ir;
  VEC_EACH (value, arguments.values) VEC_PUSH(lower->arena, stmt->args, *value);
  return call_result(lower, callee, stmt, call->at);
}

bool is_user_call(AstNode *node, void *data) {
  (void)data;
  return node->kind == AST_CALL && node->left->declaration;
}

Lowered lower_call(Lower *lower, AstNode *node, Hint hint) {
  if (node->left->kind == AST_MEMBER) return lower_view(lower, node);
  Lowered callee = lower_expression(lower, node->left, NO_HINT);
  if (callee.kind == LOWERED_ERROR) return callee;
  if (callee.kind != LOWERED_FUNCTION)
    return lower_error_about(lower, CODE_WRONG_KIND, "function", node->at,
                             "only a function can be called, and this is %s", describe_value(lower, callee));
  if (callee.builtin) return lower_builtin(lower, callee.builtin, node, hint);
  if (!callee.function)
    return lower_error(lower, CODE_NOT_DECLARED, node->at,
                       "'%s' is not declared; a handler can only be called through a socket", callee.name);
  return lower->context.tentative ? ERROR_VALUE : call_function(lower, callee.function, node, hint);
}
