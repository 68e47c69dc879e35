// Tungsten evaluates operands from left to right. An IR expression has no calls in it, so a call becomes a
// statement before the expression that uses it, and that can change the order. In `a[0] - f()`, the load of
// `a[0]` would come after `f`, which may store to it.
//
// So each operand is *deferred*: it is lowered with its statements kept aside in a block of its own. When
// all the operands are known, `emit_deferred` emits those blocks in order, and saves in a temp each value
// that a later block could change:
//
//   set %4 = a[0]
//   call %3 f
//   ... fsubs(%4, %3)
//
// Where no later operand has statements, nothing is saved, and the expression stays one tree that the
// vectorizer can match.
#include "lower/values/order.h"

#include "lower/channels/sockets.h"
#include "lower/cues.h"
#include "lower/emit.h"
#include "lower/expressions/expressions.h"
#include "lower/values/value.h"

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

typedef struct CuedMap {
  ExprMap *map;
  void *data;
  IrCues cues;
} CuedMap;

// A place's indexes are checked where the first part of it is saved or passed.
static IrExpr *map_with_cues(Lower *lower, IrExpr *expr, void *data) {
  CuedMap *cued = data;
  IrExpr *carrier = carrying_cues(lower, expr, cued->cues), *mapped = cued->map(lower, carrier, cued->data);
  if (mapped == carrier) return expr;
  cued->cues = (IrCues){0};
  return mapped;
}

// The result has the cues that no part took along.
static Lowered map_parts(Lower *lower, Lowered value, ExprMap *map, void *data) {
  if (value.kind != LOWERED_SCALAR && value.kind != LOWERED_PLACE) return value;
  CuedMap cued = {map, data, value.cues};
  if (value.expr->kind != EXPR_CONST) value.expr = map_with_cues(lower, value.expr, &cued);
  value.type = map_lengths(lower, value.type, map_with_cues, &cued);
  value.cues = cued.cues;
  return value;
}

Lowered map_computed(Lower *lower, Lowered value, ExprMap *map, void *data) {
  value = map_parts(lower, value, map, data);
  value.cues = (IrCues){0};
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

Lowered freeze_value(Lower *lower, Lowered value) {
  return map_computed(lower, value, freeze_part, NULL);
}

Deferred defer_number(Lower *lower, AstNode *node, Hint hint) {
  Deferred deferred = {0};
  IrBlock *outer = emit_into(lower, &deferred.before);
  deferred.value = lower_number(lower, node, hint);
  emit_into(lower, outer);
  return deferred;
}

static bool reads_memory(const void *context, const IrCue *cue) {
  (void)context;
  VEC_EACH (argument, cue->args)
    if ((*argument)->traits & TRAIT_LOADS) return true;
  return false;
}

void emit_deferred(Lower *lower, Deferred *const *deferred, size_t count) {
  size_t last = 0;
  for (size_t i = 0; i < count; i++)
    if (deferred[i]->before.count) last = i;
  for (size_t i = 0; i < count; i++) {
    emit_block(lower, &deferred[i]->before);
    deferred[i]->before = (IrBlock){0};
    if (i >= last) continue;
    Lowered *value = &deferred[i]->value;
    *value = map_parts(lower, *value, stabilize_part, NULL);
    value->cues = ir_cues_without(lower->program, value->cues, reads_memory, NULL);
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
