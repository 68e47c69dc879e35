// `print` and `assert` are *probes*: they issue no instruction, and the simulator evaluates their arguments
// from a table in the image. So each argument must become one expression with no effect. It is lowered as
// usual, and its statements are then *flattened* into that expression: a temp is replaced by its value, a
// call by the callee's body, and an `if` by a select. A store, a loop or a receive has no such form, and is
// an error.
#include "lower/expressions/probes.h"

#include "lower/emit.h"
#include "lower/report.h"
#include "lower/values/order.h"
#include "lower/values/types.h"
#include "lower/values/value.h"

#include <string.h>

enum { MAX_PROBE_SIZE = 2000 };

typedef struct Flattener {
  Lower *lower;
  Table values; // of the temps that have been set
  size_t steps;
  bool failed;
} Flattener;

// A function being inlined: what it returns, in the cases where it has returned so far.
typedef struct InlinedResult {
  IrExpr *result, *returned;
} InlinedResult;

static IrExpr *known_value(void *data, IrExpr *expr) {
  const Flattener *flattener = data;
  IrExpr *value =
      expr->kind == EXPR_TEMP ? table_get(&flattener->values, &expr->temp->id, sizeof expr->temp->id) : NULL;
  return value ? value : expr;
}

static IrExpr *checked(Flattener *flattener, IrExpr *expr) {
  flattener->failed |= expr->size > MAX_PROBE_SIZE || (expr->traits & TRAIT_READS);
  return flattener->failed ? ir_const(flattener->lower->program, expr->type, 0) : expr;
}

static IrExpr *substituted(Flattener *flattener, IrExpr *expr) {
  return checked(flattener, ir_rewrite(flattener->lower->program, expr, known_value, flattener));
}

static IrExpr *choose(Flattener *flattener, IrExpr *condition, IrExpr *yes, IrExpr *no) {
  return condition && no
             ? checked(flattener, ir_op(flattener->lower->program, IR_SELECT, yes->type, yes, no, condition))
             : yes;
}

static void set_temp(Flattener *flattener, IrTemp *temp, IrExpr *value, IrExpr *guard) {
  IrExpr *before = table_get(&flattener->values, &temp->id, sizeof temp->id);
  table_put(flattener->lower->arena, &flattener->values, &temp->id, sizeof temp->id,
            choose(flattener, guard, value, before));
}

static void flatten_block(Flattener *flattener, const IrBlock *block, IrExpr *guard, InlinedResult *outcome);

static void flatten_call(Flattener *flattener, const IrStmt *stmt, IrExpr *guard) {
  for (size_t k = 0; k < stmt->args.count; k++)
    set_temp(flattener, stmt->function->params.items[k], substituted(flattener, stmt->args.items[k]), NULL);
  InlinedResult outcome = {0};
  flatten_block(flattener, &stmt->function->body, NULL, &outcome);
  if (stmt->temp && outcome.result) set_temp(flattener, stmt->temp, outcome.result, guard);
  flattener->failed |= stmt->temp && !outcome.result;
}

static void flatten_if(Flattener *flattener, const IrStmt *stmt, IrExpr *guard, InlinedResult *outcome) {
  Lower *lower = flattener->lower;
  IrExpr *yes = truth(lower, scalar_value(stmt->at, NULL, substituted(flattener, stmt->value)));
  IrExpr *no = word_op(lower, IR_XOR, yes, word_constant(lower, 1));
  flatten_block(flattener, &stmt->body, guard ? checked(flattener, word_op(lower, IR_AND, guard, yes)) : yes,
                outcome);
  flatten_block(flattener, &stmt->otherwise,
                guard ? checked(flattener, word_op(lower, IR_AND, guard, no)) : no, outcome);
}

static void flatten_return(Flattener *flattener, const IrStmt *stmt, IrExpr *guard, InlinedResult *outcome) {
  Lower *lower = flattener->lower;
  if (!stmt->value) return;
  IrExpr *value = substituted(flattener, stmt->value), *here = guard ? guard : word_constant(lower, 1);
  outcome->result = outcome->result ? choose(flattener, outcome->returned, outcome->result, value) : value;
  outcome->returned =
      outcome->returned ? checked(flattener, word_op(lower, IR_OR, outcome->returned, here)) : here;
}

// `guard` says when the block runs; NULL is always.
static void flatten_block(Flattener *flattener, const IrBlock *block, IrExpr *guard, InlinedResult *outcome) {
  IR_EACH (stmt, *block) {
    flattener->failed |= ++flattener->steps > MAX_PROBE_SIZE;
    if (flattener->failed) return;
    switch (stmt->kind) {
    case IR_SET: set_temp(flattener, stmt->temp, substituted(flattener, stmt->value), guard); break;
    case IR_CALL: flatten_call(flattener, stmt, guard); break;
    case IR_IF: flatten_if(flattener, stmt, guard, outcome); break;
    case IR_RETURN: flatten_return(flattener, stmt, guard, outcome); break;
    default: flattener->failed = true;
    }
  }
}

// NULL after an error.
static IrExpr *probe_value(Lower *lower, AstNode *node, bool as_truth) {
  Deferred deferred = defer_number(lower, node, NO_HINT);
  Lowered value = deferred.value;
  if (value.kind == LOWERED_ERROR) return NULL;
  Flattener flattener = {.lower = lower, .failed = value.kind == LOWERED_RECEIVE};
  flatten_block(&flattener, &deferred.before, NULL, &(InlinedResult){0});
  if (!flattener.failed) {
    // A constant is shown as it was computed, however wide.
    if (value.kind == LOWERED_CONSTANT && value.type->scalar == TYPE_I16 &&
        value.integer != (int16_t)value.integer)
      value.type = type_scalar(TYPE_I32);
    IrExpr *expr =
        substituted(&flattener, as_truth ? truth(lower, value) : convert(lower, value, value.type));
    if (!flattener.failed) return ir_retype(lower->program, expr, as_truth ? TYPE_I16 : value.type->scalar);
  }
  lower_error(lower, CODE_RUNS_NO_CODE, node->at,
              "'print' and 'assert' run no code, so they cannot receive, store or loop; put this in a "
              "variable first");
  return NULL;
}

Lowered lower_print(Lower *lower, AstNode *call, Hint hint) {
  (void)hint;
  if (!call->items.count || call->items.items[0]->kind != AST_STRING)
    return lower_error_about(lower, CODE_WRONG_ARGUMENT, "print", call->at,
                             "wrong argument: 'print' starts with a format, as in print(\"x = {}\", x)");
  const char *format = call->items.items[0]->name;
  size_t places = 0;
  for (const char *place = strstr(format, "{}"); place; place = strstr(place + 2, "{}")) places++;
  if (places != call->items.count - 1)
    return lower_error_about(lower, CODE_WRONG_NUMBER_OF_ARGUMENTS, "print", call->at,
                             "wrong number of arguments: the format has %zu {}, but %zu values follow",
                             places, call->items.count - 1);
  IrStmt *stmt = emit(lower, IR_PRINT);
  stmt->text = format;
  for (size_t k = 1; k < call->items.count; k++) {
    IrExpr *value = probe_value(lower, call->items.items[k], false);
    if (value) VEC_PUSH(lower->arena, stmt->args, value);
  }
  return (Lowered){.kind = LOWERED_NOTHING, .at = call->at};
}

// What stands between the call's parentheses, on one line.
static const char *argument_text(Lower *lower, const AstNode *call) {
  const char *source = call->at.source->text, *end = source + location_end(call->at).offset - strlen(")");
  Text text = {.arena = lower->arena};
  bool after_space = false;
  for (const char *c = strchr(source + call->at.offset, '(') + 1; c < end; c++) {
    bool is_space = *c == ' ' || *c == '\n' || *c == '\t';
    if (!is_space && after_space && text.length) text_add(&text, " ");
    if (!is_space) text_add_byte(&text, *c);
    after_space = is_space;
  }
  return text_string(&text);
}

Lowered lower_assert(Lower *lower, AstNode *call, Hint hint) {
  (void)hint;
  IrExpr *holds = probe_value(lower, call->items.items[0], true);
  if (!holds) return ERROR_VALUE;
  if (holds->kind != EXPR_CONST || !holds->bits) {
    IrStmt *stmt = emit(lower, IR_ASSERT);
    stmt->text = argument_text(lower, call);
    VEC_PUSH(lower->arena, stmt->args, holds);
    lower->context.frame->may_stop = true;
  }
  return (Lowered){.kind = LOWERED_NOTHING, .at = call->at};
}
