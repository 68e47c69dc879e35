// Sums: `∑` adds its terms in order into a hidden accumulator, fusing each product.
#include "lower/parts.h"

static bool is_bare_sum(Node *node, void *data) {
  (void)data;
  return node->kind == NODE_SUM && !node->items.count;
}

static bool names_range(Node *node, void *range) {
  return node->declaration == range;
}

Nodes take_summed_loops(Lower *lower, Nodes *headers, Node *statement) {
  Nodes summed = {0}, kept = {0};
  if (!ast_find(statement->right, is_bare_sum, NULL)) return summed;
  VEC_EACH (header, *headers) {
    Nodes *list = ast_find(statement->left, names_range, loop_range(*header)) ? &kept : &summed;
    VEC_PUSH(lower->arena, *list, *header);
  }
  *headers = kept;
  return summed;
}

typedef struct FreeRanges {
  Lower *lower;
  Nodes names;
  Table seen;
} FreeRanges;

static bool note_free_range(Node *node, void *data) {
  FreeRanges *ranges = data;
  Node *range = node->kind == NODE_NAME ? node->declaration : NULL;
  if (!range || range->kind != NODE_RANGE || binding_of(ranges->lower, range) ||
      table_find(&ranges->seen, range->name))
    return false;
  table_set(ranges->lower->arena, &ranges->seen, range->name, range);
  VEC_PUSH(ranges->lower->arena, ranges->names, node);
  return false;
}

// With no loop of its own and none from its statement, a sum runs over the named ranges in its term.
static Nodes loops_of(Lower *lower, Node *sum) {
  if (sum->items.count) return sum->items;
  if (lower->context.is_nest) return lower->context.summed;
  FreeRanges ranges = {.lower = lower};
  ast_find(sum->left, note_free_range, &ranges);
  if (!ranges.names.count && !lower->context.attributes.values[ATTRIBUTE_DOT_STATE])
    lower_error(lower, sum->at,
                "this sum has no index to run over; write ∑ i in [0, N), or ∀i right before the statement");
  return ranges.names;
}

// It outlasts the statement only in a kernel that may go on from it.
static Value accumulator(Lower *lower, const Type *type, bool is_private) {
  if (!lower->checked->keeps_sums || is_private)
    return (Value){.kind = VALUE_VARIABLE,
                   .type = type,
                   .expr = ir_temp(lower->program, ir_new_temp(lower->program, type->scalar, "sum"))};
  IrObject **object = &lower->accumulators[lower->context.attributes.values[ATTRIBUTE_DOT_ID]][type->scalar];
  if (!*object) *object = ir_new_cell(lower->program, "sum", type->scalar, lower->context.at).object;
  return object_place(lower, *object, type);
}

// Adds the term in the innermost loop, and returns the accumulator.
static Value add_term(Lower *lower, Node *sum, Hint hint, bool is_private) {
  Product term = lower_product(lower, sum->left, hint);
  if (term.count == 1) term.factors[0].value = settle(lower, term.factors[0].value, NULL, hint);
  Value shape = product_shape(&term);
  if (shape.kind == VALUE_ERROR) return shape;
  const Type *type = hint.type && !hint.is_weak ? hint.type : literal_type(shape, hint);
  Value total = accumulator(lower, type, is_private);
  total.at = sum->at;
  store(lower, total,
        convert(lower, accumulate(lower, OPERATOR_ADD, (Held){.value = to_number(lower, total)}, term, hint),
                type));
  return total;
}

Value lower_sum(Lower *lower, Node *node, Hint hint) {
  Context outside = lower->context;
  Nodes loops = loops_of(lower, node);
  bool goes_on = outside.attributes.values[ATTRIBUTE_DOT_STATE] && !outside.in_sum;
  // Threads interleave, so a fresh sum in one reaches the kept accumulator only when it is complete.
  bool is_private = outside.in_sum || (outside.in_thread && !goes_on);
  outside.frame->sums = true;
  IrBlock adding = {0};
  lower->context.block = &adding;
  lower->context.in_sum = true;
  lower->context.is_nest = false;
  Value total = {.kind = VALUE_NOTHING};
  if (open_loops(lower, loops)) total = add_term(lower, node, hint, is_private);
  close_loops(lower, outside.loops);
  lower->context = outside;
  if (total.kind == VALUE_ERROR) return total;
  if (total.kind == VALUE_NOTHING)
    total = accumulator(lower, hint.type ? hint.type : type_scalar(TYPE_F32), is_private);
  if (!goes_on) store(lower, total, ir_const(lower->program, total.type->scalar, 0));
  emit_block(lower, &adding);
  total.at = node->at;
  if (is_private && !outside.in_sum && lower->checked->keeps_sums) {
    Value kept = accumulator(lower, total.type, false);
    kept.at = node->at;
    store(lower, kept, total.expr);
  }
  return to_number(lower, total);
}
