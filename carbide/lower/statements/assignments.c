// The target is lowered first and the value second, and the store comes last. A target with `[]` is a send,
// which channels/transfers.c lowers.
#include "lower/statements/assignments.h"

#include "lower/bindings.h"
#include "lower/calls/calls.h"
#include "lower/channels/channels.h"
#include "lower/channels/transfers.h"
#include "lower/declarations/declarations.h"
#include "lower/declarations/initializers.h"
#include "lower/emit.h"
#include "lower/expressions/arithmetic.h"
#include "lower/expressions/expressions.h"
#include "lower/report.h"
#include "lower/values/aggregates.h"
#include "lower/values/order.h"
#include "lower/values/places.h"
#include "lower/values/types.h"
#include "lower/values/value.h"

Lowered updated_value(Lower *lower, AstNode *assignment, Lowered current) {
  Hint hint = hint_of(current.type);
  AstOp op = assignment->op;
  if (op == AST_OP_ADD || op == AST_OP_SUBTRACT)
    return accumulate(lower, op, (Deferred){.value = current}, lower_product(lower, assignment->right, hint),
                      hint);
  return combine_deferred(lower, assignment->at, op, (Deferred){.value = current},
                          defer_number(lower, assignment->right, hint), hint);
}

// Where `owner.name` is assigned and is no member of a struct. LOWERED_NOTHING if it takes no store.
static Lowered member_target(Lower *lower, AstNode *member) {
  AstNode *declaration = member->left->declaration;
  const LowerBinding *binding = declaration && declaration->is_repointed && declaration->kind != AST_FUNCTION
                                    ? binding_of(lower, declaration)
                                    : NULL;
  if (binding && binding->base && string_equal(member->name, "base")) return *binding->base;
  Lowered owner = lower_expression(lower, member->left, NO_HINT);
  // The loop that uses an iterator sets its count, so `len` is only a hint.
  if (owner.kind == LOWERED_CHANNEL && string_equal(member->name, "len"))
    return (Lowered){.kind = LOWERED_NOTHING};
  return lower_member(lower, owner, member);
}

static Lowered assignable(Lower *lower, AstNode *node) {
  Lowered target =
      node->kind == AST_MEMBER ? member_target(lower, node) : lower_expression(lower, node, NO_HINT);
  bool is_variable = target.kind == LOWERED_VARIABLE || target.kind == LOWERED_PLACE;
  bool is_stream = target.kind == LOWERED_CHANNEL && target.channel->ir->kind == CHANNEL_STREAM;
  bool is_hint = target.kind == LOWERED_NOTHING && node->kind == AST_MEMBER;
  if (target.kind == LOWERED_ERROR || is_hint || is_stream || (is_variable && !target.is_read_only))
    return target;
  if (target.kind == LOWERED_CHANNEL)
    return lower_error_about(lower, CODE_CANNOT_ASSIGN, "channel", node->at,
                             "cannot assign to '%s' itself; write %s[] to put a value on it", target.name,
                             target.name);
  const AstNode *declaration = node->declaration;
  if (declaration && declaration->kind == AST_RANGE)
    return lower_error(lower, CODE_CANNOT_ASSIGN, node->at, "cannot assign to '%s', a loop's index",
                       node->name);
  if (is_variable || (declaration && target.kind == LOWERED_CONSTANT))
    return lower_error_about(lower, CODE_CANNOT_ASSIGN, "constant", node->at,
                             "cannot assign to '%s', a constant", target.name);
  return lower_error(lower, CODE_CANNOT_ASSIGN, node->at,
                     "cannot assign to this; only a variable, an element or a member takes a value");
}

// A list is built apart, since it may read what it replaces.
static Lowered lower_source(Lower *lower, AstNode *node, const Type *type) {
  if (node->kind != AST_LIST || is_scalar(type) || !type_is_contiguous(type))
    return lower_expression(lower, node, hint_of(type));
  Lowered copy = new_local(lower, "list", type);
  initialize(lower, copy, node, false);
  return copy;
}

static void assign(Lower *lower, AstNode *node, Lowered target) {
  Deferred place = {.value = target}, source = {0};
  if (node->op && target.kind == LOWERED_PLACE && target.expr->traits & TRAITS_ORDERED)
    place.value = freeze_value(lower, target);
  // An update uses its place twice, so a call on the right must not move it.
  if (node->op && target.kind == LOWERED_PLACE && ast_find(node->right, is_user_call, NULL))
    place.value.expr = stable(lower, place.value.expr);
  IrBlock *outer = emit_into(lower, &source.before);
  source.value = node->op ? updated_value(lower, node, to_number(lower, place.value))
                          : lower_source(lower, node->right, target.type);
  emit_into(lower, outer);
  if (target.kind == LOWERED_PLACE)
    emit_deferred(lower, (Deferred *[]){&place, &source}, 2);
  else
    emit_block(lower, &source.before);
  if (target.type->kind == KIND_ARRAY) unit_extension(lower->unit, node->at, "assigning a whole array");
  assign_value(lower, place.value, source.value);
}

static bool is_sum(AstNode *node, void *data) {
  (void)data;
  return node->kind == AST_SUM;
}

// Under `dot.load(off)` only the accumulator changes.
static void sum_without_storing(Lower *lower, AstNode *node) {
  AstNode *target = node->left->kind == AST_TAGGED ? node->left->left : node->left;
  IrBlock discarded = {0}, *outer = emit_into(lower, &discarded);
  const Channel *channel = target->kind == AST_NEXT ? lower_channel(lower, target->left, false) : NULL;
  const Type *type = target->kind != AST_NEXT ? assignable(lower, target).type
                     : channel                ? channel->type
                                              : NULL;
  emit_into(lower, outer);
  lower_number(lower, node->right, (Hint){hint_of(type).type, channel && channel->facts});
}

void lower_assignment(Lower *lower, AstNode *node) {
  if (!lower->context.inherited.attributes.values[ATTRIBUTE_DOT_LOAD] && !lower->context.inherited.in_sum &&
      ast_find(node->right, is_sum, NULL)) {
    sum_without_storing(lower, node);
    return;
  }
  if (node->left->kind == AST_NEXT ||
      (node->left->kind == AST_TAGGED && node->left->left->kind == AST_NEXT)) {
    lower_send(lower, node);
    return;
  }
  Lowered target = assignable(lower, node->left);
  if (target.kind == LOWERED_NOTHING)
    lower_number(lower, node->right, NO_HINT);
  else if (target.kind == LOWERED_CHANNEL && !node->op)
    load_stream(lower, target.channel, lower_expression(lower, node->right, NO_HINT));
  else if (target.kind == LOWERED_CHANNEL)
    to_number(lower, target);
  else if (target.kind != LOWERED_ERROR)
    assign(lower, node, target);
}
