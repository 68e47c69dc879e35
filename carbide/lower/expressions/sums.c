// `∑` becomes a loop that adds each term, fused, into a hidden *accumulator*.
//
// The loops come from the first of three places that has any. They may be its own, as in `∑ i in [0, N)
// a[i]`. They may be those of its statement that the destination does not use: in `∀r ∀i y[r] = ∑ m[r][i]`,
// the sum takes `i` and leaves `r`. Failing both, they are the named ranges in its term that no loop runs
// over yet.
//
// The accumulator is a temp, unless the kernel has `dot.state` anywhere. Then a later sum may go on from
// it, so it is a word of memory, one for each type and `dot.id`.
#include "lower/expressions/sums.h"

#include "lower/bindings.h"
#include "lower/emit.h"
#include "lower/expressions/arithmetic.h"
#include "lower/report.h"
#include "lower/statements/loops.h"
#include "lower/values/order.h"
#include "lower/values/places.h"
#include "lower/values/types.h"
#include "lower/values/value.h"

static bool is_bare_sum(AstNode *node, void *data) {
  (void)data;
  return node->kind == AST_SUM && !node->items.count;
}

static bool names_range(AstNode *node, void *range) {
  return node->declaration == range;
}

AstNodes take_summed_loops(Lower *lower, AstNodes *headers, AstNode *statement) {
  AstNodes summed = {0}, kept = {0};
  if (!ast_find(statement->right, is_bare_sum, NULL)) return summed;
  VEC_EACH (header, *headers) {
    AstNodes *list = ast_find(statement->left, names_range, loop_range(*header)) ? &kept : &summed;
    VEC_PUSH(lower->arena, *list, *header);
  }
  *headers = kept;
  return summed;
}

typedef struct FreeRanges {
  Lower *lower;
  AstNodes names;
  Table seen;
} FreeRanges;

static bool note_free_range(AstNode *node, void *data) {
  FreeRanges *ranges = data;
  AstNode *range = node->kind == AST_NAME ? node->declaration : NULL;
  if (!range || range->kind != AST_RANGE || binding_of(ranges->lower, range) ||
      table_find(&ranges->seen, range->name))
    return false;
  table_set(ranges->lower->arena, &ranges->seen, range->name, range);
  VEC_PUSH(ranges->lower->arena, ranges->names, node);
  return false;
}

// With no loop of its own and none from its statement, a sum runs over the named ranges in its term.
static AstNodes loops_of(Lower *lower, AstNode *sum) {
  if (sum->items.count) return sum->items;
  if (lower->context.is_nest) return lower->context.summed;
  FreeRanges ranges = {.lower = lower};
  ast_find(sum->left, note_free_range, &ranges);
  if (!ranges.names.count && !lower->context.inherited.attributes.values[ATTRIBUTE_DOT_STATE])
    lower_error(lower, CODE_NO_INDEX_TO_RUN_OVER, sum->at,
                "this sum has no index to run over; write ∑ i in [0, N), or ∀i right before the statement");
  return ranges.names;
}

// It outlasts the statement only in a kernel that may go on from it.
static Lowered accumulator(Lower *lower, const Type *type, bool is_private) {
  if (!lower->checked->keeps_sums || is_private)
    return (Lowered){.kind = LOWERED_VARIABLE,
                     .type = type,
                     .expr = ir_temp(lower->program, ir_new_temp(lower->program, type->scalar, "sum"))};
  IrObject **object =
      &lower->accumulators[lower->context.inherited.attributes.values[ATTRIBUTE_DOT_ID]][type->scalar];
  if (!*object) *object = ir_new_cell(lower->program, "sum", type->scalar, lower->context.at).object;
  return object_place(lower, *object, type);
}

// Adds the term in the innermost loop, and returns the accumulator.
static Lowered add_term(Lower *lower, AstNode *sum, Hint hint, bool is_private) {
  PendingProduct term = lower_product(lower, sum->left, hint);
  if (term.count == 1) term.factors[0].value = settle(lower, term.factors[0].value, NULL, hint);
  Lowered shape = product_shape(&term);
  if (shape.kind == LOWERED_ERROR) return shape;
  const Type *type = hint.type && !hint.is_weak ? hint.type : literal_type(shape, hint);
  Lowered total = accumulator(lower, type, is_private);
  total.at = sum->at;
  store(lower, total,
        convert(lower,
                accumulate(lower, AST_OP_ADD, (Deferred){.value = to_number(lower, total)}, term, hint),
                type));
  return total;
}

Lowered lower_sum(Lower *lower, AstNode *node, Hint hint) {
  Context outside = lower->context;
  AstNodes loops = loops_of(lower, node);
  bool goes_on = outside.inherited.attributes.values[ATTRIBUTE_DOT_STATE] && !outside.inherited.in_sum;
  // Threads interleave, so a fresh sum in one reaches the kept accumulator only when it is complete.
  bool is_private = outside.inherited.in_sum || (outside.inherited.in_thread && !goes_on);
  outside.frame->sums = true;
  IrBlock adding = {0};
  lower->context.block = &adding;
  lower->context.inherited.in_sum = true;
  lower->context.is_nest = false;
  Lowered total = {.kind = LOWERED_NOTHING};
  if (open_loops(lower, loops)) total = add_term(lower, node, hint, is_private);
  close_loops(lower, outside.loops);
  lower->context = outside;
  if (total.kind == LOWERED_ERROR) return total;
  if (total.kind == LOWERED_NOTHING)
    total = accumulator(lower, hint.type ? hint.type : type_scalar(TYPE_F32), is_private);
  if (!goes_on) store(lower, total, ir_const(lower->program, total.type->scalar, 0));
  emit_block(lower, &adding);
  total.at = node->at;
  if (is_private && !outside.inherited.in_sum && lower->checked->keeps_sums) {
    Lowered kept = accumulator(lower, total.type, false);
    kept.at = node->at;
    store(lower, kept, total.expr);
  }
  return to_number(lower, total);
}
