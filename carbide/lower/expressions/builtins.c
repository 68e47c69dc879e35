// What each function of syntax/builtins.def means. `print` and `assert` are in probes.c.
#include "lower/expressions/builtins.h"

#include "lower/emit.h"
#include "lower/expressions/arithmetic.h"
#include "lower/expressions/expressions.h"
#include "lower/expressions/probes.h"
#include "lower/report.h"
#include "lower/statements/await.h"
#include "lower/values/constants.h"
#include "lower/values/evaluate.h"
#include "lower/values/order.h"
#include "lower/values/types.h"
#include "lower/values/value.h"

static Lowered lower_extreme(Lower *lower, AstNode *call, AstOp op, Hint hint) {
  Deferred left = defer_number(lower, call->items.items[0], hint);
  return combine_deferred(lower, call->at, op, left, defer_number(lower, call->items.items[1], hint), hint);
}

static Lowered lower_min(Lower *lower, AstNode *call, Hint hint) {
  return lower_extreme(lower, call, AST_OP_MIN, hint);
}

static Lowered lower_max(Lower *lower, AstNode *call, Hint hint) {
  return lower_extreme(lower, call, AST_OP_MAX, hint);
}

static Lowered lower_abs(Lower *lower, AstNode *call, Hint hint) {
  return lower_unary(lower, call->at, AST_OP_ABS, lower_number(lower, call->items.items[0], hint), hint);
}

static Lowered lower_bitcast(Lower *lower, AstNode *call, Hint hint) {
  Lowered target = lower_expression(lower, call->items.items[0], hint);
  if (target.kind == LOWERED_ERROR) return target;
  const Type *type = target.type;
  if (target.kind != LOWERED_TYPE || !is_scalar(type))
    return lower_error_about(lower, CODE_WRONG_ARGUMENT, "bitcast", target.at,
                             "wrong argument: write bitcast(type, value), with a number's type");
  Lowered value = lower_number(lower, call->items.items[1], (Hint){type, true});
  value.is_explicit = true;
  value = settle(lower, value, NULL, hint_of(type));
  if (value.kind == LOWERED_ERROR) return value;
  const Type *source = value.type;
  if (value.is_literal)
    source = type_scalar(is_float(source)   ? (type->words == 1 ? TYPE_F16 : TYPE_F32)
                         : type->words == 1 ? TYPE_U16
                                            : TYPE_U32);
  if (source->words != type->words)
    return lower_error(lower, CODE_WIDTHS_DIFFER, call->at,
                       "bitcast keeps the bits, so %s and %s must have one width; convert first",
                       type_text(lower->arena, type), type_text(lower->arena, source));
  IrExpr *bits = ir_retype(lower->program, convert(lower, value, source), type->scalar);
  return bits->kind == EXPR_CONST ? constant_from_bits(lower, call->at, type, bits->bits)
                                  : scalar_value(call->at, type, bits);
}

// A value stands for its type, and is not evaluated.
static const Type *type_argument(Lower *lower, AstNode *node) {
  IrBlock discarded = {0}, *outer = emit_into(lower, &discarded);
  Lowered value = lower_expression(lower, node, NO_HINT);
  emit_into(lower, outer);
  const Type *type = value.channel ? value.channel->type : value.type;
  if (!type && value.kind != LOWERED_ERROR)
    lower_error_about(lower, CODE_WRONG_ARGUMENT, "same_type", node->at, "wrong argument: %s has no type",
                      describe_value(lower, value));
  return type;
}

static Lowered lower_same_type(Lower *lower, AstNode *call, Hint hint) {
  (void)hint;
  const Type *a = type_argument(lower, call->items.items[0]), *b = type_argument(lower, call->items.items[1]);
  return a && b ? integer_constant(call->at, type_same(a, b)) : ERROR_VALUE;
}

static Lowered lower_is_constant(Lower *lower, AstNode *call, Hint hint) {
  (void)hint;
  Deferred deferred = lower_computed(lower, call->items.items[0], NULL);
  if (deferred.value.kind == LOWERED_ERROR) return ERROR_VALUE;
  return integer_constant(call->at, deferred.value.kind == LOWERED_CONSTANT && !deferred.before.count);
}

// A library's complaint is about the user's call, so that is where it is placed.
static Lowered fail_assertion(Lower *lower, Location at, const char *message) {
  LowerFrame *inner = lower->context.frame, *frame = inner;
  for (; frame->caller && unit_in_library(lower->unit, at); frame = frame->caller) {
    frame->is_refused = true;
    at = frame->call;
  }
  lower->context.frame = frame;
  lower_error_about(lower, CODE_STATIC_ASSERTION_FAILED, message, at, "static assertion failed: %s", message);
  lower->context.frame = inner;
  return ERROR_VALUE;
}

static Lowered lower_static_assert(Lower *lower, AstNode *call, Hint hint) {
  (void)hint;
  const AstNode *message = call->items.items[1];
  int64_t holds;
  if (message->kind != AST_STRING)
    return lower_error_about(lower, CODE_WRONG_ARGUMENT, "static_assert", message->at,
                             "wrong argument: write static_assert(condition, \"message\")");
  if (!constant_integer(lower, call->items.items[0], "the condition of 'static_assert'", &holds))
    return ERROR_VALUE;
  return holds ? (Lowered){.kind = LOWERED_NOTHING, .at = call->at}
               : fail_assertion(lower, call->at, message->name);
}

static Lowered misplaced_control(Lower *lower, AstNode *call, Hint hint) {
  (void)hint;
  return lower_error(lower, CODE_MISPLACED, call->at,
                     "a control wavelet can only be sent, as in tx[] <- control(w)");
}

typedef Lowered BuiltinLowering(Lower *lower, AstNode *call, Hint hint);

static BuiltinLowering *const lowerings[BUILTIN_COUNT] = {
    [BUILTIN_MIN] = lower_min,
    [BUILTIN_MAX] = lower_max,
    [BUILTIN_ABS] = lower_abs,
    [BUILTIN_BITCAST] = lower_bitcast,
    [BUILTIN_CONTROL] = misplaced_control,
    [BUILTIN_PRINT] = lower_print,
    [BUILTIN_ASSERT] = lower_assert,
    [BUILTIN_AWAIT] = lower_await,
    [BUILTIN_STATIC_ASSERT] = lower_static_assert,
    [BUILTIN_IS_CONSTANT] = lower_is_constant,
    [BUILTIN_SAME_TYPE] = lower_same_type,
};

bool may_send_builtin(const TungstenBuiltin *builtin, size_t count) {
  return builtin->arguments == (int)count && builtin->id != BUILTIN_AWAIT;
}

Lowered lower_builtin(Lower *lower, const TungstenBuiltin *builtin, AstNode *call, Hint hint) {
  if (builtin->arguments != ANY_ARGUMENTS && builtin->arguments != (int)call->items.count)
    return lower_error_about(lower, CODE_WRONG_NUMBER_OF_ARGUMENTS, builtin->name, call->at,
                             "wrong number of arguments: '%s' takes %d, but this call has %zu", builtin->name,
                             builtin->arguments, call->items.count);
  if (builtin->is_extension)
    unit_extension(lower->unit, call->at, arena_printf(lower->arena, "'%s'", builtin->name));
  return lowerings[builtin->id](lower, call, hint);
}
