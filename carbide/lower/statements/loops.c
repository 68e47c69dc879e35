// A loop over a range is *opened*, which emits an IR_FOR and sends statements into it, and *closed* after
// its body. Its bounds get their type only then: an index that nothing has read may count past 16 bits.
//
// Loops that stand directly around one statement are a *nest*, and are lowered together, because three
// rules are about the whole of it. A `∑` in the statement takes some of the loops for itself. Its 16-bit
// sends are packed in pairs across all the loops. And a transfer over `[0, ∞)` runs in the background,
// while control goes on past it.
#include "lower/statements/loops.h"

#include "lower/bindings.h"
#include "lower/emit.h"
#include "lower/expressions/sums.h"
#include "lower/report.h"
#include "lower/scopes.h"
#include "lower/statements/statements.h"
#include "lower/values/constants.h"
#include "lower/values/evaluate.h"
#include "lower/values/order.h"
#include "lower/values/types.h"
#include "lower/values/value.h"

#include <math.h>

AstNode *loop_range(AstNode *header) {
  return header->kind == AST_RANGE ? header : header->declaration;
}

static bool is_infinite(Lowered value) {
  return value.kind == LOWERED_CONSTANT && is_float(value.type) && value.real == HUGE_VAL;
}

static bool fits_word(int64_t value) {
  return value >= INT16_MIN && value <= INT16_MAX;
}

static Lowered checked_bound(Lower *lower, Lowered bound) {
  if (bound.kind == LOWERED_ERROR) return bound;
  if (is_float(bound.type))
    return convert_value(lower, bound, type_scalar(bound.kind == LOWERED_CONSTANT ? TYPE_I32 : TYPE_I16),
                         false);
  if (bound.kind != LOWERED_CONSTANT) return bound;
  warn_if_wrapped(lower, bound, "in this range");
  if (bound.integer >= INT32_MIN && bound.integer <= INT32_MAX) return bound;
  return lower_error_about(lower, CODE_DOES_NOT_FIT, "bound", bound.at,
                           "%lld does not fit in i32, which a range's bounds must", (long long)bound.integer);
}

// False after an error.
static bool read_bounds(Lower *lower, OpenLoop *loop) {
  Hint hint = hint_of(type_scalar(TYPE_I16));
  Deferred first = defer_number(lower, loop->range->left, hint),
           limit = defer_number(lower, loop->range->right, hint);
  loop->is_endless = is_infinite(limit.value);
  first.value = checked_bound(lower, settle(lower, first.value, NULL, hint));
  if (!loop->is_endless) limit.value = checked_bound(lower, settle(lower, limit.value, NULL, hint));
  emit_deferred(lower, (Deferred *[]){&first, &limit}, 2);
  loop->first = first.value;
  loop->limit = limit.value;
  loop->is_constant =
      !loop->is_endless && first.value.kind == LOWERED_CONSTANT && limit.value.kind == LOWERED_CONSTANT;
  if (loop->is_constant) {
    loop->low = first.value.integer;
    loop->high = limit.value.integer;
  }
  return first.value.kind != LOWERED_ERROR && limit.value.kind != LOWERED_ERROR;
}

bool constant_range(Lower *lower, AstNode *range, int64_t *low, int64_t *high) {
  OpenLoop loop = {.range = range};
  if (!read_bounds(lower, &loop)) return false;
  if (!loop.is_constant) report_not_constant(lower, range->at, "a bound of an initializer's range");
  *low = loop.low;
  *high = loop.high;
  return loop.is_constant;
}

static OpenLoop *push_loop(Lower *lower, OpenLoop settled) {
  OpenLoop *loop = arena_copy(lower->arena, &settled, sizeof settled);
  loop->outside = lower->context;
  bool is_wide = loop->is_constant && (!fits_word(loop->low) || !fits_word(loop->high));
  loop->stmt->temp = ir_new_temp(lower->program, is_wide ? TYPE_I32 : TYPE_I16, loop->range->name);
  loop->shadowed = binding_if_made(lower, loop->range);
  IrExpr *index =
      ir_op(lower->program, IR_CONVERT, TYPE_I16, ir_temp(lower->program, loop->stmt->temp), NULL, NULL);
  bind_value(lower, loop->range, scalar_value(loop->range->at, type_scalar(TYPE_I16), index))->loop = loop;
  lower->context.loops = loop;
  return loop;
}

void open_walk_loop(Lower *lower, AstNode *header) {
  OpenLoop loop = {.range = loop_range(header), .stmt = ARENA_NEW(lower->arena, IrStmt), .is_walk = true};
  read_bounds(lower, &loop);
  push_loop(lower, loop);
}

static bool open_loop(Lower *lower, AstNode *header) {
  OpenLoop settled = {.range = loop_range(header)};
  if (!read_bounds(lower, &settled) || (settled.is_constant && settled.low >= settled.high)) return false;
  settled.stmt = emit(lower, IR_FOR);
  OpenLoop *loop = push_loop(lower, settled);
  scope_add(lower, loop->range);
  IrStmt *stmt = loop->stmt;
  if (stmt->temp->type == TYPE_I32) unit_extension(lower->unit, header->at, "a range past 32767");
  Context *context = &lower->context;
  context->block = &stmt->body;
  context->inherited.forever = stmt->forever = context->inherited.forever || loop->is_endless;
  context->conditional |= !loop->is_constant && !loop->is_endless;
  return true;
}

bool open_loops(Lower *lower, AstNodes headers) {
  VEC_EACH (header, headers) {
    if (!open_loop(lower, *header)) return false;
  }
  return true;
}

Lowered loop_index(Lower *lower, LowerBinding *binding, const AstNode *name) {
  OpenLoop *loop = binding->loop;
  loop->is_read = true;
  if (!loop->is_constant || (fits_word(loop->low) && fits_word(loop->high - 1))) return binding->value;
  return lower_error_about(
      lower, CODE_DOES_NOT_FIT, "index", name->at,
      "%lld does not fit in xp, so the index '%s' cannot be read; count in a variable of your own",
      (long long)(fits_word(loop->low) ? loop->high - 1 : loop->low), name->name);
}

static bool is_wide(Lowered bound) {
  return bound.kind == LOWERED_CONSTANT ? !fits_word(bound.integer) : bound.type->scalar != TYPE_I16;
}

void close_loops(Lower *lower, const OpenLoop *outer) {
  while (lower->context.loops != outer) {
    OpenLoop *loop = lower->context.loops;
    lower->context = loop->outside;
    frame_set(lower, lower->context.frame, loop->range, loop->shadowed);
    if (loop->is_walk) continue;
    // Bounds that an `xp` cannot hold still count right, if nothing reads the index.
    if (!loop->is_endless && !loop->is_read && (is_wide(loop->first) || is_wide(loop->limit)))
      loop->stmt->temp->type = TYPE_I32;
    const Type *type = type_scalar(loop->stmt->temp->type);
    loop->stmt->value = convert(lower, loop->first, type);
    if (!loop->is_endless) loop->stmt->limit = convert(lower, loop->limit, type);
  }
}

// ---- Nests

static bool is_transfer(AstNode *node, void *data) {
  if (node->kind != AST_NEXT || !node->left->declaration || node->left->declaration->kind == AST_FUNCTION)
    return false;
  const LowerBinding *binding = binding_of(data, node->left->declaration);
  return binding && binding->value.channel && binding->value.channel->ir->kind != CHANNEL_ITERATOR;
}

static bool runs_in_background(Lower *lower, AstNode *header, AstNode *statement) {
  const AstNode *limit = loop_range(header)->right;
  return limit->kind == AST_FLOAT && limit->real == HUGE_VAL &&
         (statement->kind == AST_ASSIGN || statement->kind == AST_EVALUATE) &&
         ast_find(statement, is_transfer, lower);
}

static void enter_background(Lower *lower) {
  Context *context = &lower->context;
  context->inherited.in_thread = context->inherited.in_spawn = context->inherited.forever = true;
  context->inherited.thread = ++lower->threads;
  context->block = &emit(lower, IR_SPAWN)->body;
  scope_open_arm(lower);
}

void lower_for(Lower *lower, AstNode *node) {
  Context outside = lower->context;
  AstNodes headers = {0};
  AstNode *statement = node;
  do {
    VEC_PUSH(lower->arena, headers, statement->left);
    lower->context.conditional |= statement->exits_early;
    statement = statement->body;
  } while (statement->kind == AST_FOR && !statement->attributes.count && !statement->is_teardown);
  // Braces around one assignment change nothing.
  AstNode *single = statement;
  while (single->kind == AST_BLOCK && single->items.count == 1) single = single->items.items[0];
  if (runs_in_background(lower, headers.items[0], single)) enter_background(lower);

  Channel *to_flush = NULL;
  AstNodes summed = single->kind == AST_ASSIGN ? take_summed_loops(lower, &headers, single) : (AstNodes){0};
  if (open_loops(lower, headers)) {
    lower->context.to_flush = single->kind == AST_ASSIGN ? &to_flush : NULL;
    lower->context.summed = summed;
    lower->context.is_nest = single->kind == AST_ASSIGN;
    mark_next_as_turn(lower);
    lower_statement(lower, statement);
  }
  close_loops(lower, outside.loops);
  if (to_flush && !lower->context.inherited.in_spawn) {
    lower->context.at = single->at;
    emit(lower, IR_FLUSH)->channel = to_flush->ir;
  }
  lower->context = outside;
}
