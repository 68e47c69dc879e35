// Each argument is split into what the compiler knows and what only the run does. The first part is *fixed*
// in the callee's copy, and goes into its key (specialize.h). The second becomes parameters of the IR
// function, which are all numbers. For `f(m[i], 3, tx)`, the object `m`, the shape of a row and the socket
// are fixed; the row's offset and the 3 are passed. A number is fixed only if its parameter is `const`, or
// sizes an array.
//
// Arguments are evaluated in the caller's context, but a parameter's type may name a generic or an earlier
// parameter, so it is resolved in the callee's.
#include "lower/calls/arguments.h"

#include "lower/bindings.h"
#include "lower/calls/specialize.h"
#include "lower/channels/sockets.h"
#include "lower/declarations/declarations.h"
#include "lower/emit.h"
#include "lower/expressions/expressions.h"
#include "lower/report.h"
#include "lower/values/evaluate.h"
#include "lower/values/order.h"
#include "lower/values/places.h"
#include "lower/values/types.h"
#include "lower/values/value.h"

static AstNode *parameter_at(const AstNode *function, size_t k) {
  return function->items.items[k]->items.items[0];
}

// The generic that a parameter's type is, or NULL.
static AstNode *generic_of(const AstNode *parameter) {
  const AstNode *type = parameter->group->type;
  return type && type->declaration && type->declaration->kind == AST_GENERIC ? type->declaration : NULL;
}

static Deferred defer_argument(Lower *lower, const AstNode *parameter, AstNode *node) {
  AstNode *type = parameter->group->type;
  bool is_plain = parameter->role <= DECL_CONST && !parameter->items.count;
  Hint hint = is_plain && type->kind != AST_RECORD && !generic_of(parameter)
                  ? hint_of(resolve_type(lower, type))
                  : NO_HINT;
  size_t first_object = lower->program->objects.count;
  Deferred deferred = {0};
  IrBlock *outer = emit_into(lower, &deferred.before);
  deferred.value = lower_expression(lower, node, hint);
  if (is_plain && deferred.value.kind != LOWERED_TYPE && is_scalar(deferred.value.type))
    deferred.value = to_number(lower, deferred.value);
  emit_into(lower, outer);
  if (is_plain && parameter->role == DECL_CONST) evaluate_deferred(lower, &deferred, first_object);
  deferred.value.at = node->at;
  return deferred;
}

// ---- Generic types

// An array or a channel decides. Failing those, the numbers find a common type, as operands do.
static const Type *infer(const AstNode *function, const AstNode *generic, const Deferred *deferred,
                         Hint hint) {
  Lowered numbers = {0};
  const Type *received = NULL;
  for (size_t k = 0; k < function->items.count; k++) {
    Lowered value = deferred[k].value;
    const AstNode *own = generic_of(parameter_at(function, k));
    if (!own || own != generic) continue;
    if (value.kind == LOWERED_PLACE) return type_innermost(value.type);
    if (value.kind == LOWERED_TYPE) return value.type;
    if (value.kind == LOWERED_CHANNEL && !value.channel->facts && value.channel->type)
      return value.channel->type;
    if (value.channel && !received) received = value.channel->type;
    if (value.kind != LOWERED_CONSTANT && value.kind != LOWERED_SCALAR) continue;
    numbers = numbers.type ? (Lowered){.type = common_type(numbers, value),
                                       .is_literal = numbers.is_literal && value.is_literal}
                           : value;
  }
  if (numbers.type && !numbers.is_literal) return numbers.type;
  if (received) return received;
  return numbers.type ? literal_type(numbers, hint) : hint.type;
}

static bool bind_generics(Lower *lower, const AstNode *call, Arguments *arguments, const Deferred *deferred,
                          Hint hint) {
  const AstNode *function = arguments->callee->function;
  VEC_EACH (generic, function->extras) {
    const Type *type = infer(function, *generic, deferred, hint);
    if (!type) {
      lower_error(lower, CODE_CANNOT_INFER_TYPE, call->at,
                  "nothing in this call says what type '%s' is in '%s'", (*generic)->name, function->name);
      return false;
    }
    LowerBinding binding = {.value = {.kind = LOWERED_TYPE, .type = type}};
    frame_set(lower, arguments->callee, *generic, arena_copy(lower->arena, &binding, sizeof binding));
    VEC_PUSH(lower->arena, arguments->key, (KeyPart){.type = type});
  }
  return true;
}

// ---- Arrays and structs

static bool fits_shape(const Type *declared, const Type *given, bool is_outermost) {
  if (declared->kind != KIND_ARRAY) return true;
  bool sizes_agree = is_outermost || declared->count == NO_INDEX || declared->count == given->count;
  return sizes_agree && fits_shape(declared->element, given->element, false);
}

static const Type *with_inferred_sizes(Lower *lower, const Type *declared, const Type *given) {
  if (given->kind != KIND_ARRAY) return declared;
  Type *array = arena_copy(lower->arena, given, sizeof *given);
  array->element = with_inferred_sizes(lower, declared->element, given->element);
  if (declared->count != NO_INDEX && (declared->count < given->count || given->length)) {
    array->count = declared->count;
    array->length = NULL;
    array->words = (uint32_t)array->count * array->element->words;
  }
  array->is_inferred = declared->count != array->count;
  return array;
}

// Between integers of one width a conversion keeps the bits, so their arrays are interchangeable.
static bool holds_same_values(const Type *a, const Type *b) {
  return type_same(a, b) ||
         (is_scalar(a) && is_scalar(b) && !is_float(a) && !is_float(b) && a->words == b->words);
}

static bool infers_every_size(const Type *type) {
  return type->kind != KIND_ARRAY || (type->count == NO_INDEX && infers_every_size(type->element));
}

// As in C, contiguous words may be read in another shape, and one element may stand for an array.
static const Type *adapt_array(Lower *lower, const Type *declared, const Type *given) {
  if (!holds_same_values(type_innermost(declared), type_innermost(given))) return NULL;
  // Where the argument gives every size, the outer dimensions that it lacks have size 1.
  while (given->kind == KIND_ARRAY && type_rank(given) < type_rank(declared) && infers_every_size(declared)) {
    Type *outer = type_array(lower->arena, given, 1);
    outer->is_added = true;
    given = outer;
  }
  if (type_rank(declared) == type_rank(given))
    return fits_shape(declared, given, true) ? with_inferred_sizes(lower, declared, given) : NULL;
  if (declared->kind != KIND_ARRAY || !declared->element->words || !type_is_contiguous(given) ||
      given->words % declared->element->words)
    return NULL;
  return with_inferred_sizes(
      lower, declared,
      type_array(lower->arena, declared->element, (int32_t)(given->words / declared->element->words)));
}

typedef struct Passing {
  Arguments *arguments;
  const char *name;
  bool must_outlast_call; // a later argument holds one
} Passing;

static IrExpr *pass_expr(Lower *lower, IrExpr *expr, void *data) {
  const Passing *passing = data;
  IrTemp *temp = ir_new_temp(lower->program, expr->type, passing->name);
  VEC_PUSH(lower->arena, passing->arguments->values, passing->must_outlast_call ? stable(lower, expr) : expr);
  VEC_PUSH(lower->arena, passing->arguments->params, temp);
  return ir_temp(lower->program, temp);
}

static KeyPart key_of_place(Lowered place) {
  bool is_constant = place.expr->kind == EXPR_CONST;
  KeyPart part = {.type = type_innermost(place.type),
                  .object = place.object,
                  .bits = is_constant ? place.expr->bits : 0,
                  .is_constant = is_constant,
                  .is_read_only = place.is_read_only,
                  .is_unchecked = place.is_unchecked};
  for (const Type *type = place.type; type->kind == KIND_ARRAY; type = type->element, part.rank++) {
    part.axes[part.rank].count = type->count;
    part.axes[part.rank].stride = type->stride;
    part.axes[part.rank].is_added = type->is_added;
  }
  return part;
}

static Lowered pass_place(Lower *lower, Passing *passing, Lowered place, const Type *declared) {
  Arguments *arguments = passing->arguments;
  const Type *type = place.kind == LOWERED_PLACE ? adapt_array(lower, declared, place.type) : NULL;
  if (!type)
    return lower_error(lower, CODE_WRONG_ARGUMENT, place.at,
                       "wrong argument: '%s' of '%s' is %s, but this is %s", passing->name,
                       arguments->callee->function->name, type_text(lower->arena, declared),
                       describe_value(lower, place));
  if (type_rank(type) > type_rank(place.type) && is_scalar(type_innermost(type)))
    unit_extension(lower->unit, place.at, "an argument of lower rank than its parameter");
  // An element that stands for an array may be the first of several.
  place.is_unchecked |= place.type->kind != KIND_ARRAY && type->kind == KIND_ARRAY && place.object &&
                        place.object->words > type->words;
  place.type = type;
  if (arguments->by_address && place.object && !place.object->read_only) {
    place.expr = place_address(lower, place);
    place.object = NULL;
  }
  place = map_computed(lower, place, pass_expr, passing);
  VEC_PUSH(lower->arena, arguments->key, key_of_place(place));
  return place;
}

// ---- The rest

// A plain parameter is a constant too, where a constant is passed and a local array's size may need one.
static bool is_fixed(const AstNode *parameter, Lowered value) {
  return parameter->role == DECL_CONST || (value.kind == LOWERED_CONSTANT && parameter->shapes_data &&
                                           !parameter->is_assigned && !parameter->is_addressed);
}

static Lowered pass_number(Lower *lower, Passing *passing, const AstNode *parameter, Lowered value,
                           const Type *type) {
  value = convert_value(lower, value, type, false);
  if (value.kind == LOWERED_ERROR) return value;
  IrExpr *expr = convert(lower, value, type);
  if (!is_fixed(parameter, value)) {
    VEC_PUSH(lower->arena, passing->arguments->key, (KeyPart){0});
    return scalar_value(value.at, type, pass_expr(lower, expr, passing));
  }
  if (expr->kind != EXPR_CONST) {
    report_not_constant(lower, value.at,
                        arena_printf(lower->arena, "the argument for '%s'", parameter->name));
    return ERROR_VALUE;
  }
  VEC_PUSH(lower->arena, passing->arguments->key, (KeyPart){.bits = expr->bits, .is_constant = true});
  return value;
}

// Any channel will do for a parameter that is one: all are read and written with `[]`.
static Lowered pass_name(Lower *lower, Arguments *arguments, const AstNode *parameter, Lowered value) {
  bool wants_function = parameter->role == DECL_FUNCTION;
  if (value.kind != (wants_function ? LOWERED_FUNCTION : LOWERED_CHANNEL))
    return lower_error_about(lower, CODE_WRONG_ARGUMENT, role_text(parameter->role), value.at,
                             "wrong argument: '%s' of '%s' is a %s, but this is %s", parameter->name,
                             arguments->callee->function->name, role_text(parameter->role),
                             describe_value(lower, value));
  KeyPart part = wants_function ? (KeyPart){.function = value.function, .builtin = value.builtin}
                                : (KeyPart){.type = value.channel->type, .channel = value.channel->ir};
  VEC_PUSH(lower->arena, arguments->key, part);
  return value;
}

static void enter_callee(Lower *lower, Arguments *arguments) {
  lower->context.frame = arguments->callee;
  lower->context.block = &arguments->prologue;
}

// A socket parameter with a type gives that type to what is sent and received through it.
static Lowered with_declared_type(Lower *lower, const AstNode *parameter, Lowered value) {
  bool is_typed = value.channel->ir->kind == CHANNEL_FIFO || value.channel->ir->kind == CHANNEL_ITERATOR;
  if (is_typed || !parameter->group->type) return value;
  const Type *type = resolve_type(lower, parameter->group->type);
  check_passed_socket(lower, value.channel, type, value.at);
  value.channel = arena_copy(lower->arena, value.channel, sizeof *value.channel);
  value.channel->type = value.channel->carried = type;
  value.channel->typed_by = parameter;
  return value;
}

static bool pass_argument(Lower *lower, Passing *passing, AstNode *parameter, Lowered value) {
  Arguments *arguments = passing->arguments;
  Context caller = lower->context;
  const Type *type = NULL;
  if (parameter->role > DECL_CONST) {
    value = pass_name(lower, arguments, parameter, value);
  } else {
    enter_callee(lower, arguments);
    type = declared_type(lower, parameter, true);
    lower->context = caller;
    if (!type) return false;
    value = is_scalar(type) ? pass_number(lower, passing, parameter, value, type)
                            : pass_place(lower, passing, value, type);
  }
  if (value.kind == LOWERED_ERROR) return false;
  value.is_read_only |= parameter->role == DECL_CONST;
  enter_callee(lower, arguments);
  if (value.kind == LOWERED_PLACE)
    bind_place(lower, parameter, value);
  else if (is_scalar(type) && !is_fixed(parameter, value))
    bind_scalar(lower, parameter, type, value.expr->temp);
  else
    bind_value(lower, parameter,
               value.kind == LOWERED_CHANNEL ? with_declared_type(lower, parameter, value) : value);
  lower->context = caller;
  return true;
}

bool pass_arguments(Lower *lower, AstNode *call, Arguments *arguments, Hint hint) {
  const AstNode *function = arguments->callee->function;
  size_t count = function->items.count, last_with_statements = 0;
  if (call->items.count != count) {
    lower_error(lower, CODE_WRONG_NUMBER_OF_ARGUMENTS, call->at,
                "wrong number of arguments: '%s' takes %zu, but this call has %zu", function->name, count,
                call->items.count);
    return false;
  }
  Deferred *deferred = ARENA_ARRAY(lower->arena, Deferred, count);
  bool failed = false;
  for (size_t k = 0; k < count; k++) {
    deferred[k] = defer_argument(lower, parameter_at(function, k), call->items.items[k]);
    failed |= deferred[k].value.kind == LOWERED_ERROR;
    if (deferred[k].before.count) last_with_statements = k;
  }
  VEC_PUSH(lower->arena, arguments->key, (KeyPart){.function = function});
  if (failed || !bind_generics(lower, call, arguments, deferred, hint)) return false;
  for (size_t k = 0; k < count; k++) {
    AstNode *parameter = parameter_at(function, k);
    emit_block(lower, &deferred[k].before);
    if (!pass_argument(lower, &(Passing){arguments, parameter->name, k < last_with_statements}, parameter,
                       deferred[k].value))
      return false;
  }
  return true;
}
