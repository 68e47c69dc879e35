// The memory behind FIFOs, iterators, streams and shapes, and the statements that set it.
//
// Running an instruction never changes a descriptor. So whatever keeps its place between instructions has a
// hidden object in memory, which its descriptors point at; isa/descriptor.h gives the words of each. A
// *shape* holds the count and the stride of each loop of a walk, and a *cursor* is a shape together with how
// far it has come. What is constant in them is preset in the image, and the rest is stored at run time. For
// `∀i in [0, n) x[2 * i]` as an iterator, the stride is preset and the count `n` is stored.
#include "backend/select/select.h"

static void preset_address(Backend *backend, IrObject *object, uint32_t word, IrObject *target,
                           uint16_t offset) {
  object->initial.items[word] = offset;
  if (target) VEC_PUSH(backend->arena, datum_of(backend, object)->fixups, (Fixup){word, target});
}

static bool is_constant(const IrExpr *expr) {
  return !expr || expr->kind == EXPR_CONST;
}

static bool has_constant_counts(const IrWalk *walk) {
  for (int i = 0; i < walk->loop_count; i++)
    if (!is_constant(walk->loops[i].count)) return false;
  return true;
}

// Counts that are not constant are left as 0. A walk with no loops has one element.
static void fill_shape(uint16_t words[SHAPE_WORDS], const IrWalk *walk) {
  words[SHAPE_LOOPS] = walk->loop_count ? (uint16_t)walk->loop_count : 1;
  words[SHAPE_COUNTS] = 1;
  for (int i = 0; i < walk->loop_count; i++) {
    const IrLoop *loop = &walk->loops[i];
    words[SHAPE_COUNTS + i] = is_constant(loop->count) ? (uint16_t)loop->count->bits : 0;
    words[SHAPE_STRIDES + i] = (uint16_t)loop->stride;
  }
}

static void store_run_time_counts(Selector *selector, IrObject *object, uint32_t shape, const IrWalk *walk) {
  for (int i = 0; i < walk->loop_count; i++) {
    if (is_constant(walk->loops[i].count)) continue;
    select_into(selector, arg_memory(object, shape + SHAPE_COUNTS + (uint32_t)i), walk->loops[i].count);
  }
}

static const char *walk_name(Selector *selector, const IrWalk *walk, const char *ending) {
  const IrObject *object = walk->start.object;
  return arena_printf(selector->backend->arena, "%s_%s", object ? object->name : "memory", ending);
}

IrObject *select_shape(Selector *selector, const IrWalk *walk) {
  Backend *backend = selector->backend;
  uint16_t words[SHAPE_WORDS] = {0};
  fill_shape(words, walk);
  bool constant = has_constant_counts(walk);
  IrObject *shape = constant ? table_get(&selector->shared->shapes, words, sizeof words) : NULL;
  if (shape) return shape;
  shape = backend_new_words(backend, walk_name(selector, walk, "shape"), SHAPE_WORDS, selector->at);
  datum_of(backend, shape)->is_shape = true;
  fill_shape(shape->initial.items, walk);
  if (constant) table_put(backend->arena, &selector->shared->shapes, words, sizeof words, shape);
  store_run_time_counts(selector, shape, 0, walk);
  return shape;
}

static IrObject *new_cursor(Selector *selector, const char *name, const IrWalk *walk, Location at) {
  Backend *backend = selector->backend;
  IrObject *cursor = backend_new_words(backend, name, CURSOR_WORDS, at);
  uint16_t offset = 0;
  split_offset(selector, walk->start.offset, &offset);
  preset_address(backend, cursor, CURSOR_ORIGIN, cursor, 0);
  preset_address(backend, cursor, CURSOR_ADDRESS, walk->start.object, offset);
  preset_address(backend, cursor, CURSOR_BASE, walk->start.object, offset);
  fill_shape(cursor->initial.items + CURSOR_SHAPE, walk);
  datum_of(backend, cursor)->is_cursor = true;
  datum_of(backend, cursor)->walks = walk->start.object;
  return cursor;
}

static void store_base_and_counts(Selector *selector, IrObject *cursor, const IrWalk *walk) {
  add_move(selector, TYPE_U16, arg_memory(cursor, CURSOR_BASE), select_address(selector, walk->start));
  store_run_time_counts(selector, cursor, CURSOR_SHAPE, walk);
}

IrObject *select_private_cursor(Selector *selector, const IrWalk *walk) {
  IrObject *cursor = new_cursor(selector, walk_name(selector, walk, "cursor"), walk, selector->at);
  if (is_constant(walk->start.offset) && has_constant_counts(walk)) return cursor;
  store_base_and_counts(selector, cursor, walk);
  add_command(selector, OP_REWIND, arg_address(cursor, 0), (Arg){0});
  return cursor;
}

IrObject *channel_state(Selector *selector, IrChannel *channel) {
  Backend *backend = selector->backend;
  IrObject **state = &selector->shared->channel_states[channel->id];
  if (*state) return *state;
  if (channel->kind == CHANNEL_ITERATOR) {
    *state = new_cursor(selector, channel->name, &channel->walk, channel->at);
  } else if (channel->kind == CHANNEL_STREAM) {
    *state = backend_new_words(backend, channel->name, STREAM_WORDS, channel->at);
  } else {
    *state = ir_fifo_block(backend->program, channel);
    preset_address(backend, *state, FIFO_BASE, channel->walk.start.object, 0);
  }
  return *state;
}

// The iterator may have had any walk before, so every word of the shape that matters is written.
static void change_walk(Selector *selector, IrObject *cursor, const IrWalk *walk) {
  Datum *datum = datum_of(selector->backend, cursor);
  if (datum->walks != walk->start.object) datum->walks = NULL;
  uint16_t words[SHAPE_WORDS] = {0};
  fill_shape(words, walk);
  for (uint32_t word = 0; word < SHAPE_WORDS; word++) {
    int loop = (int)(word - (word >= SHAPE_STRIDES ? SHAPE_STRIDES : SHAPE_COUNTS));
    bool is_count = word >= SHAPE_COUNTS && word < SHAPE_STRIDES;
    if (loop >= words[SHAPE_LOOPS] || (is_count && !is_constant(walk->loops[loop].count))) continue;
    add_move(selector, TYPE_U16, arg_memory(cursor, CURSOR_SHAPE + word), arg_immediate(words[word]));
  }
  store_base_and_counts(selector, cursor, walk);
}

static void snap_socket(Selector *selector, const IrStmt *stmt) {
  Arg word = select_place(selector, stmt->place);
  for (int i = 0; i < SNAP_WORDS; i++, word.value = (uint16_t)(word.value + 1)) {
    uint32_t value = i == SNAP_SOURCE ? 1 + (uint32_t)stmt->channel->input_queue : 0;
    add_move(selector, TYPE_U16, word, arg_immediate(value));
  }
}

void select_channel_command(Selector *selector, const IrStmt *stmt) {
  IrChannel *channel = stmt->channel;
  if (stmt->kind == IR_FLUSH || stmt->kind == IR_FLIP) {
    Arg queue = arg_immediate((uint32_t)channel->output_queue);
    add_command(selector, stmt->kind == IR_FLIP ? OP_FLIP : OP_FLUSH, queue, (Arg){0})->forever =
        stmt->forever;
    return;
  }
  if (channel->kind == CHANNEL_SOCKET) {
    snap_socket(selector, stmt);
    return;
  }
  Arg cursor = arg_address(channel_state(selector, channel), 0);
  if (stmt->kind == IR_SNAP) {
    add_command(selector, OP_SNAP, select_address(selector, stmt->place), cursor);
  } else if (stmt->kind == IR_RESUME) {
    add_command(selector, OP_RESUME, cursor, select_address(selector, stmt->place));
  } else {
    if (stmt->walk && channel->keeps_shape)
      store_base_and_counts(selector, cursor.object, stmt->walk);
    else if (stmt->walk)
      change_walk(selector, cursor.object, stmt->walk);
    add_command(selector, OP_REWIND, cursor, (Arg){0});
  }
}
