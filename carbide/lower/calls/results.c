// A result's type may be known only when the whole body has been seen, so each `return` is kept and
// converted at the end. A struct is returned in an object of the callee's, which the caller copies at once.
#include "lower/calls/results.h"

#include "lower/declarations/declarations.h"
#include "lower/emit.h"
#include "lower/expressions/expressions.h"
#include "lower/report.h"
#include "lower/values/aggregates.h"
#include "lower/values/places.h"
#include "lower/values/types.h"
#include "lower/values/value.h"

void lower_return(Lower *lower, AstNode *node) {
  LowerFrame *frame = lower->context.frame;
  Lowered value = {.kind = LOWERED_NOTHING, .at = node->at};
  if (node->left) value = lower_expression(lower, node->left, hint_of(frame->result));
  if (value.kind == LOWERED_PLACE && value.type->kind == KIND_RECORD && !frame->result)
    frame->result = value.type;
  if (frame->result && !is_scalar(frame->result)) {
    unit_extension(lower->unit, node->at, "returning a struct");
    if (!frame->result_object)
      frame->result_object = new_local(lower, frame->function->name, frame->result).object;
    frame->result_object->owner = NULL;
    frame->result_object->is_result = true;
    assign_value(lower, object_place(lower, frame->result_object, frame->result), value);
    value.kind = LOWERED_NOTHING;
  } else if (value.kind != LOWERED_NOTHING) {
    value = settle(lower, to_number(lower, value), NULL, hint_of(frame->result));
  }
  VEC_PUSH(lower->arena, frame->returns, (Return){emit(lower, IR_RETURN), value});
  frame->may_have_returned = true;
}

static bool has_break(const IrBlock *block) {
  IR_EACH (stmt, *block) {
    if (stmt->kind == IR_BREAK ||
        (stmt->kind == IR_IF && (has_break(&stmt->body) || has_break(&stmt->otherwise))))
      return true;
  }
  return false;
}

static bool may_fall_through(const IrBlock *block) {
  IR_EACH (stmt, *block) {
    bool is_endless = stmt->kind == IR_LOOP || (stmt->kind == IR_FOR && !stmt->limit);
    if (stmt->kind == IR_RETURN || (is_endless && !has_break(&stmt->body))) return false;
    if (stmt->kind == IR_IF && !may_fall_through(&stmt->body) && !may_fall_through(&stmt->otherwise))
      return false;
  }
  return true;
}

void finish_returns(Lower *lower, LowerFrame *frame) {
  Lowered common = {0};
  VEC_EACH (each, frame->returns) {
    Lowered value = each->value;
    frame->has_failed |= value.kind == LOWERED_ERROR;
    if (value.kind == LOWERED_ERROR || value.kind == LOWERED_NOTHING) continue;
    common = common.type ? (Lowered){.type = common_type(common, value),
                                     .is_literal = common.is_literal && value.is_literal}
                         : value;
  }
  if (!frame->result) frame->result = common.type;
  if (!frame->result || frame->has_failed) return;
  if (may_fall_through(&frame->ir->body))
    lower_warning(lower, CODE_MISSING_RETURN, frame->function->at,
                  "missing return: '%s' can reach its end with no value to return", frame->function->name);
  if (!is_scalar(frame->result)) {
    frame->has_failed = !frame->result_object || common.type;
    if (frame->has_failed)
      lower_error(lower, CODE_MISSING_RETURN, frame->function->at, "'%s' must return a %s on every path",
                  frame->function->name, type_text(lower->arena, frame->result));
    return;
  }
  frame->ir->returns = true;
  frame->ir->result = frame->result->scalar;
  VEC_EACH (each, frame->returns) each->stmt->value = convert(lower, each->value, frame->result);
}

Lowered call_result(Lower *lower, const LowerFrame *callee, IrStmt *call, Location at) {
  if (callee->has_failed) return ERROR_VALUE;
  if (!callee->result) return (Lowered){.kind = LOWERED_NOTHING, .at = at};
  if (is_scalar(callee->result)) {
    call->temp = ir_new_temp(lower->program, callee->result->scalar, NULL);
    return scalar_value(at, callee->result, ir_temp(lower->program, call->temp));
  }
  Lowered copy = new_local(lower, callee->function->name, callee->result);
  assign_value(lower, copy, object_place(lower, callee->result_object, callee->result));
  copy.at = at;
  return copy;
}
