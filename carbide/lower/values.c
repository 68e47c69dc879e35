// Values: reading them as numbers, converting them, and keeping the order in which they are computed.
#include "lower/parts.h"

Value scalar_value(Location at, const Type *type, IrExpr *expr) {
  return (Value){.kind = VALUE_SCALAR, .at = at, .type = type, .expr = expr};
}

const char *value_text(Lower *lower, Value value) {
  static const char *const channels[] = {"a socket", "a FIFO", "an iterator", "a stream"};
  switch (value.kind) {
  case VALUE_RECEIVE: return "a receive";
  case VALUE_CHANNEL: return channels[value.channel->ir->kind];
  case VALUE_FUNCTION: return "a function";
  case VALUE_TYPE: return "a type";
  default: return value.type ? type_text(lower->arena, value.type) : "a call that returns nothing";
  }
}

// ---- Numbers

static Value read_variable(Lower *lower, Value variable) {
  const IrObject *object = variable.object;
  if (object && object->read_only && variable.expr->kind == EXPR_CONST &&
      variable.expr->bits + variable.type->words <= object->words)
    return constant_from_bits(lower, variable.at, variable.type,
                              initial_bits(object, variable.expr->bits, variable.type->scalar));
  return scalar_value(variable.at, variable.type, load(lower, variable));
}

Value to_number(Lower *lower, Value value) {
  if (value.kind == VALUE_ERROR || (value.kind >= VALUE_CONSTANT && value.kind <= VALUE_RECEIVE))
    return value;
  if ((value.kind == VALUE_VARIABLE || value.kind == VALUE_PLACE) && is_scalar(value.type))
    return read_variable(lower, value);
  const char *fix = "";
  if (value.kind == VALUE_CHANNEL) fix = "; write [] after it to read from it";
  if (value.kind == VALUE_PLACE && value.type->kind == KIND_ARRAY) fix = "; give it an index";
  return lower_error(lower, value.at, "expected a number, but this is %s%s", value_text(lower, value), fix);
}

Value settle(Lower *lower, Value value, const Value *beside, Hint hint) {
  if (value.kind != VALUE_RECEIVE) return value;
  const Type *own = hint_of(value.channel->type).type,
             *type = hint.type && !(hint.is_weak && own) ? hint.type : own;
  if (beside && beside->kind == VALUE_ERROR) return ERROR_VALUE;
  if (beside && beside->kind != VALUE_RECEIVE && (!beside->is_literal || (!type && is_float(beside->type))))
    type = beside->type;
  if (!type && value.is_whole) type = type_wavelet();
  if (!type) {
    lower_warning(lower, value.at,
                  "nothing gives this receive a type, so it reads an xp; write (sp)%s[] or the like",
                  value.name);
    type = type_scalar(TYPE_I16);
  }
  return scalar_value(value.at, type, read_channel(lower, value, type));
}

static IrExpr *convert_scalar(Lower *lower, Value value, const Type *type) {
  if (type->is_wavelet && is_float(value.type)) return as_wavelet(lower, value.expr);
  if (value.type->is_wavelet && is_float(type)) return low_half(lower, value.expr, type->scalar);
  return ir_op(lower->program, IR_CONVERT, type->scalar, value.expr, NULL, NULL);
}

IrExpr *convert(Lower *lower, Value value, const Type *type) {
  value = settle(lower, to_number(lower, value), NULL, hint_of(type));
  if (value.kind == VALUE_SCALAR) return convert_scalar(lower, value, type);
  // What is left of an error is no constant, so that it causes no second one.
  if (value.kind == VALUE_ERROR)
    return ir_temp(lower->program, ir_new_temp(lower->program, type->scalar, NULL));
  return ir_const(lower->program, type->scalar, constant_bits(lower, value, type, false));
}

Value convert_value(Lower *lower, Value value, const Type *type, bool is_cast) {
  value = to_number(lower, value);
  if (value.kind == VALUE_ERROR) return value;
  if (value.kind != VALUE_CONSTANT) return scalar_value(value.at, type, convert(lower, value, type));
  int errors = lower->unit->diagnostics->errors;
  Value result = constant_from_bits(lower, value.at, type, constant_bits(lower, value, type, is_cast));
  result.is_wrapped =
      !is_cast && type->scalar == TYPE_I16 && result.integer < 0 && (value.integer > 0 || value.is_wrapped);
  return lower->unit->diagnostics->errors > errors ? ERROR_VALUE : result;
}

const Type *common_type(Value a, Value b) {
  if (is_float(a.type) != is_float(b.type)) return is_float(a.type) ? a.type : b.type;
  if (a.is_literal != b.is_literal) return a.is_literal ? b.type : a.type;
  if (a.type->words != b.type->words) return a.type->words > b.type->words ? a.type : b.type;
  return type_is_signed(a.type->scalar) ? b.type : a.type;
}

const Type *literal_type(Value value, Hint hint) {
  return value.is_literal && hint.type && (is_float(hint.type) || !is_float(value.type)) ? hint.type
                                                                                         : value.type;
}

IrExpr *truth(Lower *lower, Value value) {
  if (value.kind == VALUE_CONSTANT) return word_constant(lower, constant_real(value) != 0);
  if (value.kind != VALUE_SCALAR) return convert(lower, value, type_scalar(TYPE_I16));
  IrExpr *expr = value.expr;
  if (expr->kind == EXPR_OP && expr->op >= IR_EQ && expr->op <= IR_LE) return expr;
  return ir_op(lower->program, IR_NE, TYPE_I16, expr, ir_const(lower->program, expr->type, 0), NULL);
}

IrExpr *word_constant(Lower *lower, int64_t value) {
  return ir_const(lower->program, TYPE_I16, value);
}

IrExpr *word_op(Lower *lower, IrOp op, IrExpr *a, IrExpr *b) {
  return ir_op(lower->program, op, TYPE_I16, a, b, NULL);
}

// ---- Order

IrExpr *stable(Lower *lower, IrExpr *expr) {
  return expr->traits & (TRAIT_LOADS | TRAITS_OBSERVABLE | TRAIT_ROUNDS) ? emit_set(lower, NULL, expr) : expr;
}

IrExpr *frozen(Lower *lower, IrExpr *expr) {
  return expr->kind == EXPR_CONST ? expr : emit_set(lower, NULL, expr);
}

static const Type *map_lengths(Lower *lower, const Type *type, ExprMap *map, void *data) {
  if (type->kind != KIND_ARRAY) return type;
  IrExpr *length =
      type->length && type->length->kind != EXPR_CONST ? map(lower, type->length, data) : type->length;
  const Type *element = map_lengths(lower, type->element, map, data);
  if (length == type->length && element == type->element) return type;
  Type *copy = arena_copy(lower->arena, type, sizeof *type);
  copy->length = length;
  copy->element = element;
  return copy;
}

Value map_value(Lower *lower, Value value, ExprMap *map, void *data) {
  if (value.kind != VALUE_SCALAR && value.kind != VALUE_PLACE) return value;
  if (value.expr->kind != EXPR_CONST) value.expr = map(lower, value.expr, data);
  value.type = map_lengths(lower, value.type, map, data);
  return value;
}

static IrExpr *freeze_part(Lower *lower, IrExpr *expr, void *data) {
  (void)data;
  return frozen(lower, expr);
}

static IrExpr *stabilize_part(Lower *lower, IrExpr *expr, void *data) {
  (void)data;
  return stable(lower, expr);
}

Value freeze_value(Lower *lower, Value value) {
  return map_value(lower, value, freeze_part, NULL);
}

Held hold_number(Lower *lower, Node *node, Hint hint) {
  Held held = {0};
  IrBlock *outer = emit_into(lower, &held.before);
  held.value = lower_number(lower, node, hint);
  emit_into(lower, outer);
  return held;
}

void release(Lower *lower, Held *const *held, size_t count) {
  size_t last = 0;
  for (size_t i = 0; i < count; i++)
    if (held[i]->before.count) last = i;
  for (size_t i = 0; i < count; i++) {
    emit_block(lower, &held[i]->before);
    held[i]->before = (IrBlock){0};
    if (i < last) held[i]->value = map_value(lower, held[i]->value, stabilize_part, NULL);
  }
}

typedef struct Sources {
  Arena *arena;
  VEC(const IrChannel *) channels;
  bool comparing, clash;
} Sources;

// A stream may be reading any socket.
static void note_source(void *data, const IrExpr *expr) {
  Sources *sources = data;
  if (expr->kind != EXPR_READ) return;
  const IrChannel *channel = expr->channel;
  if (!sources->comparing) VEC_PUSH(sources->arena, sources->channels, channel);
  for (size_t i = 0; sources->comparing && i < sources->channels.count; i++) {
    const IrChannel *other = sources->channels.items[i];
    bool both_queues = (channel->kind == CHANNEL_SOCKET || channel->kind == CHANNEL_STREAM) &&
                       (other->kind == CHANNEL_SOCKET || other->kind == CHANNEL_STREAM);
    sources->clash |= share_color(channel, other) ||
                      (both_queues && (channel->kind == CHANNEL_STREAM || other->kind == CHANNEL_STREAM));
  }
}

bool are_ordered(Lower *lower, IrExpr *a, IrExpr *b) {
  if (!(a->traits & TRAITS_ORDERED) || !(b->traits & TRAITS_ORDERED)) return false;
  if ((a->traits | b->traits) & TRAIT_VOLATILE) return true;
  Sources sources = {.arena = lower->arena};
  ir_visit_expr(a, note_source, &sources);
  sources.comparing = true;
  ir_visit_expr(b, note_source, &sources);
  return sources.clash;
}
