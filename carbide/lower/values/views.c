// A *view* gives an array's words another shape and copies nothing. An array's type holds a count and a
// stride for each dimension, so a view is only a new type and a new starting offset. With `sp a[8]`, whose
// stride is 2 words:
//
//   a.slice(2, 6)   offset 4    count 4   stride 2
//   a.stride(3)     offset 0    count 3   stride 6
//   a.reverse()     offset 14   count 8   stride -2
//
// `transpose` swaps two dimensions, and `windows` adds one with the same stride. Indexing a view is then
// ordinary indexing, so a loop over one becomes a vector instruction as any other does.
#include "lower/values/views.h"

#include "lower/cues.h"
#include "lower/emit.h"
#include "lower/expressions/expressions.h"
#include "lower/report.h"
#include "lower/values/constants.h"
#include "lower/values/order.h"
#include "lower/values/places.h"
#include "lower/values/types.h"
#include "lower/values/value.h"

// An array taken apart, outermost dimension first.
typedef struct ArrayView {
  Lowered place;
  Type axes[MAX_DIMENSIONS + 1];
  int rank;
  AstNode *call;
  Type *axis; // the one that the call is about
} ArrayView;

static Lowered assemble(Lower *lower, ArrayView *view) {
  const Type *type = type_innermost(view->place.type);
  for (int k = view->rank; k-- > 0;) {
    const Type *axis = &view->axes[k];
    Type *array = type_array(lower->arena, type, axis->count);
    array->stride = axis->stride;
    array->length = axis->length;
    type = array;
  }
  view->place.type = type;
  return view->place;
}

// A bound is used more than once, so a receive in it is done first.
static Deferred defer_bound(Lower *lower, AstNode *node) {
  Deferred deferred = defer_index(lower, node);
  IrBlock *outer = emit_into(lower, &deferred.before);
  if (deferred.value.kind == LOWERED_SCALAR && deferred.value.expr->traits & TRAITS_ORDERED)
    deferred.value = freeze_value(lower, deferred.value);
  emit_into(lower, outer);
  return deferred;
}

static void set_length(ArrayView *view, IrExpr *length) {
  bool is_known = length->kind == EXPR_CONST;
  view->axis->count = is_known ? (int32_t)ir_const_value(length) : NO_INDEX;
  view->axis->length = is_known ? NULL : length;
}

static void skip(Lower *lower, ArrayView *view, IrExpr *elements) {
  view->place = place_at(lower, view->place, view->place.type,
                         word_op(lower, IR_MUL, elements, word_constant(lower, view->axis->stride)));
}

static bool is_within(Lower *lower, const ArrayView *view, Lowered bound, int64_t low) {
  if (bound.kind == LOWERED_ERROR) return false;
  if (bound.kind != LOWERED_CONSTANT) return true;
  if (bound.integer >= low &&
      (view->axis->length || view->place.is_unchecked || bound.integer <= view->axis->count))
    return true;
  lower_error_about(lower, CODE_OUT_OF_BOUNDS, "view", bound.at,
                    "out of bounds: a view of '%s' cannot take index %lld here, in a dimension of size %d",
                    view->place.name, (long long)bound.integer, view->axis->count);
  return false;
}

// `i + 4` less `i` is a constant, so that a window which slides has a size that the compiler knows.
static IrExpr *distance(Lower *lower, IrExpr *from, IrExpr *to) {
  IrExpr *ends[] = {from, to};
  int64_t constants[] = {0, 0};
  for (int k = 0; k < 2; k++) {
    if (ends[k]->kind != EXPR_OP || ends[k]->op != IR_ADD || ends[k]->args[1]->kind != EXPR_CONST) continue;
    constants[k] = (int16_t)ends[k]->args[1]->bits;
    ends[k] = ends[k]->args[0];
  }
  if (ir_same_expr(ends[0], ends[1]) && constants[1] >= constants[0])
    return word_constant(lower, constants[1] - constants[0]);
  return word_op(lower, IR_SUB, to, from);
}

static Lowered slice(Lower *lower, ArrayView *view) {
  Deferred array = {.value = view->place}, start = defer_bound(lower, view->call->items.items[0]);
  Deferred end = defer_bound(lower, view->call->items.items[1]);
  emit_deferred(lower, (Deferred *[]){&array, &start, &end}, 3);
  view->place.expr = array.value.expr;
  view->place.cues = array.value.cues;
  Lowered from = start.value, to = end.value;
  if (!is_within(lower, view, from, 0) ||
      !is_within(lower, view, to, from.kind == LOWERED_CONSTANT ? from.integer : 0))
    return ERROR_VALUE;
  IrExpr *first = convert(lower, from, type_scalar(TYPE_I16));
  IrExpr *length = distance(lower, first, convert(lower, to, type_scalar(TYPE_I16)));
  view->place = cue_slice(lower, view->place, view->call, view->axis, first, length);
  skip(lower, view, first);
  set_length(view, length);
  return assemble(lower, view);
}

static bool positive_argument(Lower *lower, const ArrayView *view, int64_t *value) {
  AstNode *node = view->call->items.items[0];
  if (!constant_integer(lower, node, "a view's step or width", value)) return false;
  if (*value < 1 || *value > INT16_MAX)
    lower_error(lower, CODE_BAD_VIEW, node->at, "a view's step or width is 1 to %d, not %lld", INT16_MAX,
                (long long)*value);
  return *value >= 1 && *value <= INT16_MAX;
}

static Lowered stride(Lower *lower, ArrayView *view) {
  int64_t step;
  if (!positive_argument(lower, view, &step)) return ERROR_VALUE;
  IrExpr *length = array_length(lower, view->axis);
  if (view->axis->length)
    view->axis->length =
        word_op(lower, IR_DIV, word_op(lower, IR_ADD, length, word_constant(lower, step - 1)),
                word_constant(lower, step));
  else
    view->axis->count = (int32_t)((view->axis->count + step - 1) / step);
  view->axis->stride = (int16_t)(view->axis->stride * step);
  return assemble(lower, view);
}

static Lowered reverse(Lower *lower, ArrayView *view) {
  skip(lower, view, word_op(lower, IR_SUB, array_length(lower, view->axis), word_constant(lower, 1)));
  view->axis->stride = -view->axis->stride;
  return assemble(lower, view);
}

static Lowered transpose(Lower *lower, ArrayView *view) {
  if (view->axis == &view->axes[view->rank - 1])
    return lower_error_about(lower, CODE_BAD_VIEW, "transpose", view->call->at,
                             "'transpose' swaps a dimension with the next, and '%s' has no next one",
                             view->place.name);
  Type outer = view->axis[0];
  view->axis[0] = view->axis[1];
  view->axis[1] = outer;
  return assemble(lower, view);
}

static Lowered windows(Lower *lower, ArrayView *view) {
  int64_t width;
  if (!positive_argument(lower, view, &width) ||
      !is_within(lower, view, integer_constant(view->call->at, width), 0))
    return ERROR_VALUE;
  if (view->rank == MAX_DIMENSIONS)
    return lower_error(lower, CODE_TOO_MANY_DIMENSIONS, view->call->at,
                       "too many dimensions: the limit is %d", MAX_DIMENSIONS);
  for (Type *axis = &view->axes[view->rank++]; axis > view->axis; axis--) axis[0] = axis[-1];
  view->axis[1].count = (int32_t)width;
  view->axis[1].length = NULL;
  set_length(view, word_op(lower, IR_SUB, array_length(lower, view->axis), word_constant(lower, width - 1)));
  if (view->axis->count < 0 && !view->axis->length) view->axis->count = 0;
  return assemble(lower, view);
}

static Lowered size(Lower *lower, ArrayView *view) {
  (void)lower;
  return array_size(view->call->at, view->axis);
}

static Lowered (*const methods[BUILTIN_COUNT])(Lower *lower, ArrayView *view) = {
    [BUILTIN_SIZE] = size,       [BUILTIN_SLICE] = slice,         [BUILTIN_STRIDE] = stride,
    [BUILTIN_REVERSE] = reverse, [BUILTIN_TRANSPOSE] = transpose, [BUILTIN_WINDOWS] = windows,
};

static Lowered apply_method(Lower *lower, const TungstenBuiltin *method, Lowered array, AstNode *call) {
  int count = (int)call->items.count;
  if (count != method->arguments && count != method->arguments + 1)
    return lower_error_about(lower, CODE_WRONG_NUMBER_OF_ARGUMENTS, method->name, call->at,
                             "wrong number of arguments: write %s(%s)", method->name, method->parameters);
  ArrayView view = {.place = array, .call = call};

  for (const Type *type = array.type; type->kind == KIND_ARRAY; type = type->element)
    view.axes[view.rank++] = *type;
  int64_t dimension = 0;
  if (count > method->arguments &&
      !constant_integer(lower, call->items.items[count - 1], "a dimension's number", &dimension))
    return ERROR_VALUE;
  if (dimension < 0 || dimension >= view.rank)
    return lower_error(lower, CODE_NO_SUCH_RESOURCE, call->at,
                       "no such dimension: '%s' has 0 to %d, not %lld", array.name, view.rank - 1,
                       (long long)dimension);
  view.axis = &view.axes[dimension];
  if (method->is_extension)
    unit_extension(lower->unit, call->at,
                   method->id == BUILTIN_SIZE ? "asking an array for its shape" : "a view");
  return methods[method->id](lower, &view);
}

// As in `size, slice and stride`.
static const char *method_names(Arena *arena) {
  Strings names = {0};
  for (size_t i = 0; i < BUILTIN_COUNT; i++)
    if (tungsten_builtins[i].kind == BUILTIN_METHOD) VEC_PUSH(arena, names, tungsten_builtins[i].name);
  Text text = {.arena = arena};
  for (size_t i = 0; i < names.count; i++)
    text_printf(&text, "%s%s", !i ? "" : i + 1 < names.count ? ", " : " and ", names.items[i]);
  return text_string(&text);
}

Lowered lower_view(Lower *lower, AstNode *call) {
  Lowered array = lower_expression(lower, call->left->left, NO_HINT);
  if (array.kind == LOWERED_ERROR) return array;
  const char *name = call->left->name;
  if (array.kind != LOWERED_PLACE || array.type->kind != KIND_ARRAY)
    return lower_error_about(lower, CODE_WRONG_KIND, "view", call->at,
                             "only an array has views, and this is %s", describe_value(lower, array));
  const TungstenBuiltin *method = builtin_named(BUILTIN_METHOD, name);
  if (method) return apply_method(lower, method, array, call);
  return lower_error_about(lower, CODE_NOT_DECLARED, name, call->at,
                           "'%s' is not declared as a view; an array has %s", name,
                           method_names(lower->arena));
}
