// A *channel* is anything that is read or written with `[]`: a socket (sockets.c), a FIFO (fifos.c), an
// iterator or a stream. This file declares the last two, and filters.
//
// An iterator's *walk*, such as `∀a ∀b x[a + 2 * b]`, is lowered as an expression under loops that emit no
// code. Its offset is then taken apart into a start, and a count and a stride for each loop, which is what
// a descriptor holds.
#include "lower/channels/channels.h"

#include "lower/bindings.h"
#include "lower/channels/fifos.h"
#include "lower/channels/transfers.h"
#include "lower/declarations/declarations.h"
#include "lower/emit.h"
#include "lower/expressions/expressions.h"
#include "lower/report.h"
#include "lower/statements/loops.h"
#include "lower/values/bounds.h"
#include "lower/values/constants.h"
#include "lower/values/types.h"
#include "lower/values/value.h"

Channel *lower_channel(Lower *lower, AstNode *node, bool must_be_socket) {
  Lowered value = lower_expression(lower, node, NO_HINT);
  if (value.kind == LOWERED_CHANNEL && (!must_be_socket || value.channel->facts)) return value.channel;
  if (value.kind != LOWERED_ERROR)
    lower_error(lower, CODE_WRONG_KIND, node->at, "expected a socket%s, but this is %s",
                must_be_socket ? "" : ", a FIFO, an iterator or a stream", describe_value(lower, value));
  return NULL;
}

Channel *bind_channel(Lower *lower, AstNode *node, IrChannelKind kind, const Type *type) {
  Channel *channel = ARENA_NEW(lower->arena, Channel);
  channel->ir = ir_new_channel(lower->program, kind, node->name, node->at);
  channel->type = type;
  bind_value(lower, node, (Lowered){.kind = LOWERED_CHANNEL, .channel = channel});
  return channel;
}

bool read_fields(Lower *lower, const AstNode *node, const char *const *names, size_t count, size_t required,
                 AstNode **values) {
  const char *what = role_text(node->role);
  AstNodes fields = node->right && node->right->kind == AST_LIST ? node->right->items : (AstNodes){0};
  VEC_EACH (each, fields) {
    const AstNode *field = *each;
    if (field->kind != AST_FIELD) {
      lower_error(lower, CODE_BAD_DECLARATION, field->at, "a %s's values have names, as in {.%s=...}", what,
                  names[0]);
      return false;
    }
    Nearest nearest = {.word = field->name};
    size_t k = 0;
    for (; k < count && !string_equal(names[k], field->name); k++) nearest_offer(&nearest, names[k]);
    if (k == count) {
      lower_error(lower, CODE_NOT_DECLARED, field->at,
                  "'%s' is not declared as a field of a %s; did you mean '%s'?", field->name, what,
                  nearest.best ? nearest.best : names[0]);
      return false;
    }
    values[k] = field->left;
  }
  for (size_t k = 0; k < required; k++) {
    if (values[k]) continue;
    lower_error(lower, CODE_INCOMPLETE_DECLARATION, node->at, "the %s '%s' needs {.%s=...}", what, node->name,
                names[k]);
    return false;
  }
  return true;
}

static bool is_word(const AstNode *node, const char *word) {
  return node && node->kind == AST_NAME && string_equal(node->name, word);
}

static void declare_filter(Lower *lower, AstNode *node) {
  enum { SOCKET, LIMIT, MAXPASS, STATE, TICK, FIELDS, STATE_DROPPING = 64 };
  static const char *const names[FIELDS] = {"socket", "limit", "maxpass", "state", "tick"};
  AstNode *fields[FIELDS] = {0};
  if (!read_fields(lower, node, names, FIELDS, STATE, fields)) return;
  if ((node->items.count && !is_word(node->items.items[0]->left, "counter")) ||
      (fields[TICK] && !is_word(fields[TICK], "wavelet"))) {
    lower_error(lower, CODE_NOT_SUPPORTED, node->at,
                "not supported: a filter is a [counter] with .tick=wavelet");
    return;
  }
  int64_t numbers[FIELDS] = {0};
  for (int k = LIMIT; k <= STATE; k++) {
    if (fields[k] && !constant_integer(lower, fields[k], "a filter's setting", &numbers[k])) return;
    if (numbers[k] >= (k == MAXPASS ? -1 : 0) && numbers[k] <= INT32_MAX) continue;
    lower_error(lower, CODE_DOES_NOT_FIT, node->at, "%lld does not fit in a filter's .%s",
                (long long)numbers[k], names[k]);
    return;
  }
  Channel *socket = lower_channel(lower, fields[SOCKET], true);
  if (!socket) return;
  if (socket->ir->filtered)
    lower_error(lower, CODE_ALREADY_DECLARED, node->at, "'%s' already has a filter", socket->ir->name);
  if (fields[STATE] && numbers[STATE] && numbers[STATE] != STATE_DROPPING)
    lower_error(lower, CODE_NOT_SUPPORTED, fields[STATE]->at, "not supported: a filter's .state is 0 or 64");
  // A filter that passes nothing is one that starts just past its only pass, in an endless period.
  if (numbers[MAXPASS] < 0) {
    numbers[LIMIT] = INT32_MAX;
    numbers[MAXPASS] = 0;
    numbers[STATE] = STATE_DROPPING;
  }
  int64_t start = numbers[STATE] ? numbers[MAXPASS] + 1 : 0;
  socket->ir->filtered = true;
  socket->ir->filter_limit = (uint32_t)numbers[LIMIT];
  socket->ir->filter_maxpass = (uint32_t)numbers[MAXPASS];
  socket->ir->filter_start = start > numbers[LIMIT] ? 0 : (uint32_t)start;
  bind_value(lower, node, (Lowered){.kind = LOWERED_NOTHING});
}

// ---- Iterators

typedef struct IndexSearch {
  Lower *lower;
  bool use_index;
} IndexSearch;

static void note_loop_index(void *data, const IrExpr *expr) {
  IndexSearch *bounds = data;
  for (const OpenLoop *loop = bounds->lower->context.loops; loop; loop = loop->outside.loops)
    bounds->use_index |= expr->kind == EXPR_TEMP && expr->temp == loop->stmt->temp;
}

// With the walk's loops open, and no others. False if the place is not an affine function of their indexes.
static bool make_walk(Lower *lower, Lowered place, size_t count, IrWalk *walk) {
  OffsetByLoops affine;
  if (!affine_offset(lower, place.expr, count, &affine)) return false;
  *walk = (IrWalk){.start = {place.object, affine.rest}};
  IndexSearch bounds = {.lower = lower};
  const OpenLoop *loop = lower->context.loops;
  for (size_t k = 0; k < count; k++, loop = loop->outside.loops) {
    IrExpr *stride = word_constant(lower, affine.strides[k]),
           *first = convert(lower, loop->first, type_scalar(TYPE_I16));
    walk->start.offset = word_op(lower, IR_ADD, walk->start.offset, word_op(lower, IR_MUL, first, stride));
    // A walk starts again after its last element, so an outermost loop that only repeats it adds nothing.
    if (k == count - 1 && k > 0 && !affine.strides[k] && (loop->is_endless || loop->is_constant)) break;
    IrExpr *turns = loop->is_endless || (loop->is_constant && loop->high - loop->low > INT16_MAX)
                        ? word_constant(lower, INT16_MAX)
                        : word_op(lower, IR_SUB, convert(lower, loop->limit, type_scalar(TYPE_I16)), first);
    ir_visit_expr(turns, note_loop_index, &bounds);
    ir_visit_expr(first, note_loop_index, &bounds);
    walk->loops[walk->loop_count++] = (IrLoop){turns, (int32_t)affine.strides[k]};
  }
  return !bounds.use_index;
}

// NULL after an error. What its bounds and indexes need is emitted before it.
static const Type *lower_walk(Lower *lower, AstNode *node, IrWalk *walk) {
  Context outside = lower->context;
  lower->context.loops = NULL;
  lower->context.conditional = true;
  int errors = lower->unit->diagnostics->errors;
  VEC_EACH (header, node->items) open_walk_loop(lower, *header);
  Lowered place =
      lower->unit->diagnostics->errors > errors ? ERROR_VALUE : lower_expression(lower, node->left, NO_HINT);
  if (place.kind != LOWERED_ERROR && (place.kind != LOWERED_PLACE || !is_scalar(place.type)))
    place = lower_error_about(lower, CODE_WRONG_KIND, "walk", node->left->at,
                              "an iterator walks over the numbers of an array, as in ∀i x[2 * i]");
  if (place.kind != LOWERED_ERROR && !make_walk(lower, place, node->items.count, walk))
    place = lower_error(lower, CODE_NOT_AN_AFFINE_WALK, node->left->at,
                        "not an affine walk: each index may only be added, and multiplied by a constant");
  close_loops(lower, NULL);
  lower->context = outside;
  return place.type;
}

static void declare_iterator(Lower *lower, AstNode *node) {
  AstNode *source = node->right;
  if (!source || source->kind != AST_WALK) {
    lower_error(lower, CODE_INCOMPLETE_DECLARATION, node->at,
                "the iterator '%s' needs a walk, as in = ∀i x[i]", node->name);
    return;
  }
  if (source->items.count > MAX_LOOPS) {
    lower_error(lower, CODE_TOO_MANY_LOOPS, source->items.items[MAX_LOOPS]->at,
                "too many loops: '%s' has %zu, and an iterator may have %d", node->name, source->items.count,
                MAX_LOOPS);
    return;
  }
  IrWalk walk = {0};
  const Type *type = lower_walk(lower, source, &walk);
  if (!type) return;
  bool is_constant = walk.start.object && walk.start.offset->kind == EXPR_CONST;
  for (int k = 0; k < walk.loop_count; k++) is_constant &= walk.loops[k].count->kind == EXPR_CONST;
  IrChannel *iterator = bind_channel(lower, node, CHANNEL_ITERATOR, type)->ir;
  IrWalk first_word = {{walk.start.object, word_constant(lower, 0)}, 1, {{word_constant(lower, 1), 0}}};
  iterator->walk = is_constant ? walk : first_word;
  if (is_constant && node->is_global) return;
  IrStmt *rewind = emit(lower, IR_REWIND);
  rewind->channel = iterator;
  if (!is_constant) rewind->walk = arena_copy(lower->arena, &walk, sizeof walk);
}

void declare_channel(Lower *lower, AstNode *node) {
  const Type *type = node->group->type ? resolve_type(lower, node->group->type) : NULL;
  if (type && !is_scalar(type)) {
    lower_error(lower, CODE_EXPECTED_A_NUMBER, node->at, "a %s carries numbers, not %s",
                role_text(node->role), type_text(lower->arena, type));
  } else if (node->role == DECL_FIFO) {
    declare_fifo(lower, node, type);
  } else if (node->role == DECL_FILTER) {
    declare_filter(lower, node);
  } else if (node->role == DECL_ITERATOR) {
    declare_iterator(lower, node);
  } else {
    Channel *stream = bind_channel(lower, node, CHANNEL_STREAM, type);
    if (node->right) load_stream(lower, stream, lower_expression(lower, node->right, NO_HINT));
  }
}
