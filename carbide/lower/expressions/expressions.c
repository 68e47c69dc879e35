// Chooses by the kind of node. Names, literals, casts and `{low, high}` are lowered here.
#include "lower/expressions/expressions.h"

#include "lower/bindings.h"
#include "lower/calls/calls.h"
#include "lower/channels/fifos.h"
#include "lower/channels/transfers.h"
#include "lower/expressions/arithmetic.h"
#include "lower/expressions/logic.h"
#include "lower/expressions/sums.h"
#include "lower/report.h"
#include "lower/statements/loops.h"
#include "lower/values/constants.h"
#include "lower/values/order.h"
#include "lower/values/places.h"
#include "lower/values/types.h"
#include "lower/values/value.h"

static Lowered lower_literal(Lower *lower, AstNode *node) {
  Lowered value = integer_constant(node->at, node->integer);
  if (node->kind == AST_FLOAT) {
    value.type = type_scalar(TYPE_F32);
    value.real = node->real;
  }
  value.is_literal = true;
  if (!node->type) return value;
  const Type *type = resolve_type(lower, node->type);
  if (!type) return ERROR_VALUE;
  if (!is_scalar(type))
    return lower_error(lower, CODE_EXPECTED_A_NUMBER, node->at, "a number cannot have the type %s",
                       type_text(lower->arena, type));
  return convert_value(lower, value, type, false);
}

static Lowered lower_name(Lower *lower, AstNode *name) {
  AstNode *declaration = name->declaration;
  if (!declaration || declaration->kind == AST_FUNCTION)
    return (Lowered){.kind = LOWERED_FUNCTION,
                     .at = name->at,
                     .name = name->name,
                     .function = declaration,
                     .builtin = name->builtin};
  LowerBinding *binding = binding_of(lower, declaration);
  if (!binding && declaration->kind == AST_RANGE)
    return lower_error(lower, CODE_IS_A_RANGE, name->at,
                       "'%s' is a range, and no loop runs over it here; write ∀%s before the statement",
                       name->name, name->name);
  if (!binding || (binding->value.kind == LOWERED_NOTHING))
    return lower_error(lower, CODE_USED_TOO_EARLY, name->at, "'%s' has no value yet at this point",
                       name->name);
  if (binding->index) binding->index->is_read = true;
  Lowered value = binding->loop ? loop_index(lower, binding, name) : binding->value;
  if (binding->base) {
    value.object = NULL;
    value.expr = load(lower, *binding->base);
    value.is_unchecked = true;
  }
  value.at = name->at;
  return value;
}

static Lowered lower_cast(Lower *lower, AstNode *node) {
  const Type *type = resolve_type(lower, node->type);
  if (!type) return ERROR_VALUE;
  if (!is_scalar(type))
    return lower_error(lower, CODE_EXPECTED_A_NUMBER, node->at, "cannot convert to %s, which is not a number",
                       type_text(lower->arena, type));
  Lowered value = convert_value(lower, lower_number(lower, node->left, hint_of(type)), type, true);
  value.at = node->at;
  return value;
}

// `wv:rx[]` takes one whole wavelet for each value, and `sp:rx[]` is `(sp)rx[]`.
static Lowered lower_tagged(Lower *lower, AstNode *node) {
  if (node->left->kind != AST_NEXT)
    return lower_error(lower, CODE_MISPLACED, node->at, "'%s:' belongs before a socket, as in %s:tx[]",
                       node->type->name, node->type->name);
  unit_extension(lower->unit, node->at, "a type before a receive");
  if (!resolve_type(lower, node->type)->is_wavelet) return lower_cast(lower, node);
  Lowered value = lower_next(lower, node->left);
  value.is_whole = true;
  return value;
}

static Lowered lower_halves(Lower *lower, AstNode *list) {
  if (!list->items.count) return integer_constant(list->at, 0);
  if (list->items.count != 2)
    return lower_error(lower, CODE_WRONG_KIND, list->at,
                       "a list in an expression is a wavelet, {low, high}, but this has %zu values",
                       list->items.count);
  Deferred halves[2];
  for (int k = 0; k < 2; k++) {
    halves[k] = defer_number(lower, list->items.items[k], hint_of(type_scalar(TYPE_U16)));
    halves[k].value = settle(lower, halves[k].value, NULL, hint_of(type_scalar(TYPE_U16)));
    if (halves[k].value.kind == LOWERED_ERROR) return ERROR_VALUE;
  }
  emit_deferred(lower, (Deferred *[]){&halves[0], &halves[1]}, 2);
  IrExpr *bits[2];
  for (int k = 0; k < 2; k++)
    bits[k] =
        convert(lower, halves[k].value, type_scalar(is_float(halves[k].value.type) ? TYPE_F16 : TYPE_U16));
  if (are_ordered(lower, bits[0], bits[1])) bits[0] = frozen(lower, bits[0]);
  IrExpr *merged = ir_op(lower->program, IR_MERGE, TYPE_U32, bits[1], bits[0], NULL);
  return merged->kind == EXPR_CONST ? constant_from_bits(lower, list->at, type_wavelet(), merged->bits)
                                    : scalar_value(list->at, type_wavelet(), merged);
}

static Lowered lower_prefix(Lower *lower, AstNode *node, Hint hint) {
  if (node->op != AST_OP_ADDRESS) {
    if (node->op == AST_OP_NOT) hint.is_weak = true;
    return lower_unary(lower, node->at, node->op, lower_number(lower, node->left, hint), hint);
  }
  Lowered place = lower_expression(lower, node->left, NO_HINT);
  if (place.kind == LOWERED_PLACE)
    return scalar_value(node->at, type_scalar(TYPE_I16), place_address(lower, place));
  return place.kind == LOWERED_ERROR ? place
                                     : lower_error_about(lower, CODE_WRONG_KIND, "variable", node->at,
                                                         "only a variable has an address");
}

static Lowered lower_by_kind(Lower *lower, AstNode *node, Hint hint) {
  switch (node->kind) {
  case AST_INTEGER:
  case AST_FLOAT: return lower_literal(lower, node);
  case AST_NAME: return lower_name(lower, node);
  case AST_BUILTIN_TYPE:
    return (Lowered){.kind = LOWERED_TYPE, .at = node->at, .type = resolve_type(lower, node)};
  case AST_UNARY: return lower_prefix(lower, node, hint);
  case AST_BINARY:
    return node->op >= AST_OP_AND ? lower_logical(lower, node) : lower_binary(lower, node, hint);
  case AST_CHOICE: return lower_choice(lower, node, hint);
  case AST_CAST: return lower_cast(lower, node);
  case AST_TAGGED: return lower_tagged(lower, node);
  case AST_INDEX: return lower_index(lower, node);
  case AST_NEXT: return lower_next(lower, node);
  case AST_MEMBER: {
    Lowered owner = lower_expression(lower, node->left, NO_HINT);
    return is_fifo_length(owner, node) ? fifo_length(lower, owner.channel, node->at)
                                       : lower_member(lower, owner, node);
  }
  case AST_CALL: return lower_call(lower, node, hint);
  case AST_SUM: return lower_sum(lower, node, hint);
  case AST_LIST: return lower_halves(lower, node);
  case AST_STRING:
    return lower_error(lower, CODE_MISPLACED, node->at, "a string can only be the format of 'print'");
  case AST_FIELD:
    return lower_error(lower, CODE_MISPLACED, node->at,
                       "'.%s' names a member, but no struct is being initialized", node->name);
  default:
    return lower_error(lower, CODE_MISPLACED, node->at, "loops can only initialize an iterator or an array");
  }
}

Lowered lower_expression(Lower *lower, AstNode *node, Hint hint) {
  if (!descend(lower, node->at)) return ERROR_VALUE;
  Lowered value = lower_by_kind(lower, node, hint);
  ascend(lower);
  // The value of `m[0]` was made from that of `m`, but a message about it marks all of it.
  if (value.at.source == node->at.source && value.at.offset == node->at.offset) value.at = node->at;
  return value;
}

Lowered lower_number(Lower *lower, AstNode *node, Hint hint) {
  return to_number(lower, lower_expression(lower, node, hint));
}
