// Assignments to variables, elements, streams and `.base`.
#include "lower/parts.h"

Value updated_value(Lower *lower, Node *assignment, Value current) {
  Hint hint = hint_of(current.type);
  Operator op = assignment->op;
  if (op == OPERATOR_ADD || op == OPERATOR_SUBTRACT)
    return accumulate(lower, op, (Held){.value = current}, lower_product(lower, assignment->right, hint),
                      hint);
  return combine_held(lower, assignment->at, op, (Held){.value = current},
                      hold_number(lower, assignment->right, hint), hint);
}

// Where `owner.name` is assigned and is no member of a struct. VALUE_NOTHING if it takes no store.
static Value member_target(Lower *lower, Node *member) {
  Node *declaration = member->left->declaration;
  const Binding *binding = declaration && declaration->is_repointed && declaration->kind != NODE_FUNCTION
                               ? binding_of(lower, declaration)
                               : NULL;
  if (binding && binding->base && string_equal(member->name, "base")) return *binding->base;
  Value owner = lower_expression(lower, member->left, NO_HINT);
  // The loop that uses an iterator sets its count, so `len` is only a hint.
  if (owner.kind == VALUE_CHANNEL && string_equal(member->name, "len")) return (Value){.kind = VALUE_NOTHING};
  return lower_member(lower, owner, member);
}

static Value assignable(Lower *lower, Node *node) {
  Value target =
      node->kind == NODE_MEMBER ? member_target(lower, node) : lower_expression(lower, node, NO_HINT);
  bool is_variable = target.kind == VALUE_VARIABLE || target.kind == VALUE_PLACE;
  bool is_stream = target.kind == VALUE_CHANNEL && target.channel->ir->kind == CHANNEL_STREAM;
  bool is_hint = target.kind == VALUE_NOTHING && node->kind == NODE_MEMBER;
  if (target.kind == VALUE_ERROR || is_hint || is_stream || (is_variable && !target.is_read_only))
    return target;
  if (target.kind == VALUE_CHANNEL)
    return lower_error(lower, node->at, "cannot assign to '%s' itself; write %s[] to put a value on it",
                       target.name, target.name);
  const Node *declaration = node->declaration;
  if (declaration && declaration->kind == NODE_RANGE)
    return lower_error(lower, node->at, "cannot assign to '%s', a loop's index", node->name);
  if (is_variable || (declaration && target.kind == VALUE_CONSTANT))
    return lower_error(lower, node->at, "cannot assign to '%s', a constant", target.name);
  return lower_error(lower, node->at,
                     "cannot assign to this; only a variable, an element or a member takes a value");
}

// A list is built apart, since it may read what it replaces.
static Value lower_source(Lower *lower, Node *node, const Type *type) {
  if (node->kind != NODE_LIST || is_scalar(type) || !type_is_contiguous(type))
    return lower_expression(lower, node, hint_of(type));
  Value copy = new_local(lower, "list", type);
  initialize(lower, copy, node, false);
  return copy;
}

static void assign(Lower *lower, Node *node, Value target) {
  Held place = {.value = target}, source = {0};
  if (node->op && target.kind == VALUE_PLACE && target.expr->traits & TRAITS_ORDERED)
    place.value = freeze_value(lower, target);
  // An update uses its place twice, so a call on the right must not move it.
  if (node->op && target.kind == VALUE_PLACE && ast_find(node->right, is_user_call, NULL))
    place.value.expr = stable(lower, place.value.expr);
  IrBlock *outer = emit_into(lower, &source.before);
  source.value = node->op ? updated_value(lower, node, to_number(lower, place.value))
                          : lower_source(lower, node->right, target.type);
  emit_into(lower, outer);
  if (target.kind == VALUE_PLACE)
    release(lower, (Held *[]){&place, &source}, 2);
  else
    emit_block(lower, &source.before);
  if (target.type->kind == KIND_ARRAY) unit_extension(lower->unit, node->at, "assigning a whole array");
  assign_value(lower, place.value, source.value);
}

static bool is_sum(Node *node, void *data) {
  (void)data;
  return node->kind == NODE_SUM;
}

// Under `dot.load(off)` only the accumulator changes.
static void sum_without_storing(Lower *lower, Node *node) {
  Node *target = node->left->kind == NODE_TAGGED ? node->left->left : node->left;
  IrBlock discarded = {0}, *outer = emit_into(lower, &discarded);
  const Channel *channel = target->kind == NODE_NEXT ? lower_channel(lower, target->left, false) : NULL;
  const Type *type = target->kind != NODE_NEXT ? assignable(lower, target).type
                     : channel                 ? channel->type
                                               : NULL;
  emit_into(lower, outer);
  lower_number(lower, node->right, (Hint){hint_of(type).type, channel && channel->facts});
}

void lower_assignment(Lower *lower, Node *node) {
  if (!lower->context.attributes.values[ATTRIBUTE_DOT_LOAD] && !lower->context.in_sum &&
      ast_find(node->right, is_sum, NULL)) {
    sum_without_storing(lower, node);
    return;
  }
  if (node->left->kind == NODE_NEXT ||
      (node->left->kind == NODE_TAGGED && node->left->left->kind == NODE_NEXT)) {
    lower_send(lower, node);
    return;
  }
  Value target = assignable(lower, node->left);
  if (target.kind == VALUE_NOTHING)
    lower_number(lower, node->right, NO_HINT);
  else if (target.kind == VALUE_CHANNEL && !node->op)
    load_stream(lower, target.channel, lower_expression(lower, node->right, NO_HINT));
  else if (target.kind == VALUE_CHANNEL)
    to_number(lower, target);
  else if (target.kind != VALUE_ERROR)
    assign(lower, node, target);
}
