// Selecting a vector instruction: its length, and a descriptor or a scalar for each operand.
//
// A descriptor tells the machine where an operand's elements are: in a stretch of memory, in a walk of
// several loops whose counts and strides are a shape in memory, at a cursor that keeps its place between
// instructions, in a FIFO, or in a queue. It is cheapest when it is constant, as it can then be preset in a
// register for the whole run. So a length that only the run knows goes in the instruction's count, and an
// offset in the index register. If the transfer is launched, the descriptor of its first channel names the
// microthread.
#include "backend/select/select.h"

enum { LENGTH_UNKNOWN = -1 };

typedef struct VectorSelector {
  Selector *selector;
  const IrStmt *stmt;
  const IrVector *vector;
  const Launch *launch; // until an operand has named it
  bool threaded;        // it runs on a microthread
  int64_t length;       // or LENGTH_UNKNOWN
  IrExpr *index;        // the run-time offset that the index register holds, or NULL
  Arg args[ARGS_PER_INSTR];
} VectorSelector;

static int64_t constant_count(const IrExpr *count) {
  if (count->kind != EXPR_CONST) return LENGTH_UNKNOWN;
  int64_t value = ir_const_value(count);
  return value < 0 ? 0 : value;
}

static int64_t walk_length(const IrWalk *walk) {
  int64_t length = 1;
  for (int i = 0; i < walk->loop_count; i++) {
    int64_t count = constant_count(walk->loops[i].count);
    if (count == LENGTH_UNKNOWN) return LENGTH_UNKNOWN;
    length *= count;
  }
  return length;
}

static bool has_loops(const IrOperand *operand) {
  return operand->kind == IR_WALK && operand->walk.loop_count > 0;
}

// Sets the length, and returns the count that gives it at run time. With neither, a shape or nothing ends it.
static IrExpr *find_length(VectorSelector *state) {
  const IrVector *vector = state->vector;
  state->length = LENGTH_UNKNOWN;
  if (vector->endless) return NULL;
  IrExpr *count = vector->count;
  if (count) {
    state->length = constant_count(count);
    return state->length == LENGTH_UNKNOWN ? count : NULL;
  }
  state->length = 1;
  for (int slot = SLOT_D; slot < SLOT_S; slot++) {
    const IrOperand *operand = &vector->operands[slot];
    if (!has_loops(operand)) continue;
    state->length = walk_length(&operand->walk);
    if (state->length != LENGTH_UNKNOWN) return NULL;
    if (operand->walk.loop_count == 1) count = operand->walk.loops[0].count;
  }
  return count;
}

static uint16_t descriptor_length(int64_t length) {
  return length != LENGTH_UNKNOWN && length < LENGTH_ENDLESS ? (uint16_t)length : LENGTH_ENDLESS;
}

static Arg new_descriptor(VectorSelector *state, DescriptorKind kind, IrObject *object, const char *name) {
  Desc *desc = ARENA_NEW(state->selector->backend->arena, Desc);
  *desc = (Desc){.kind = kind,
                 .object = object,
                 .length = descriptor_length(state->length),
                 .microthread = MAIN_THREAD,
                 .name = name,
                 .at = state->stmt->at};
  return (Arg){.kind = ARG_DESCRIPTOR, .desc = desc};
}

static void name_launch(Selector *selector, Desc *desc, const Launch *launch) {
  desc->microthread = launch->microthread;
  if (!launch->signals) return;
  desc->done = launch->signals->event == ON_JOIN ? DONE_ARRIVE : DONE_ACTIVATE;
  desc->continuation = task_entry(selector->shared, launch->signals);
}

static Arg select_channel(VectorSelector *state, IrChannel *channel, Slot slot) {
  Arg arg;
  if (channel->kind != CHANNEL_SOCKET) {
    DescriptorKind kind = channel->kind == CHANNEL_FIFO ? DESCRIPTOR_FIFO : DESCRIPTOR_CURSOR;
    arg = new_descriptor(state, kind, channel_state(state->selector, channel), channel->name);
  } else if (slot == SLOT_D) {
    arg = new_descriptor(state, DESCRIPTOR_SEND, NULL, channel->name);
    arg.desc->queue = (uint8_t)channel->output_queue;
    arg.desc->packing = state->stmt->packing;
    if (channel->outbox) channel_state(state->selector, channel->outbox);
  } else {
    arg = new_descriptor(state, DESCRIPTOR_RECV, NULL, channel->name);
    arg.desc->queue = (uint8_t)channel->input_queue;
  }
  if (state->launch && ir_channel_waits(channel)) {
    name_launch(state->selector, arg.desc, state->launch);
    state->launch = NULL;
  }
  return arg;
}

// One run-time offset can use the index register, which leaves its descriptors constant. Others need `ldt`.
static void select_base(VectorSelector *state, Arg *arg, IrExpr *offset) {
  Selector *selector = state->selector;
  IrExpr *rest = split_offset(selector, offset, &arg->desc->offset);
  if (!rest) return;
  if (!state->index) state->index = rest;
  if (ir_same_expr(state->index, rest))
    arg->desc->add_index = true;
  else
    arg->reg = in_register(selector, TYPE_I16, select_operand(selector, rest)).reg;
}

static Arg select_walk(VectorSelector *state, const IrWalk *walk) {
  IrObject *object = walk->start.object;
  const char *name = object ? object->name : "memory";
  if (state->vector->endless)
    return new_descriptor(state, DESCRIPTOR_CURSOR, select_private_cursor(state->selector, walk), name);
  Arg arg = new_descriptor(state, DESCRIPTOR_VECTOR, object, name);
  if (walk->loop_count > 1) {
    arg.desc->kind = DESCRIPTOR_WALK;
    arg.desc->length = descriptor_length(walk_length(walk));
    arg.desc->shape = select_shape(state->selector, walk);
  } else {
    arg.desc->stride = (int16_t)walk->loops[0].stride;
  }
  select_base(state, &arg, walk->start.offset);
  return arg;
}

// A scalar is read once, so it leaves memory if an element or another thread could change it there.
static Arg select_scalar(VectorSelector *state, IrExpr *expr, Slot slot) {
  Arg arg = select_operand(state->selector, expr);
  if (arg.kind != ARG_MEMORY || slot == SLOT_D) return arg;
  bool stays = !state->threaded && (state->length == 1 || expr->kind == EXPR_TEMP) && slot != SLOT_S;
  return stays ? arg : in_register(state->selector, expr->type, arg);
}

static Arg select_slot(VectorSelector *state, Slot slot) {
  const IrOperand *operand = &state->vector->operands[slot];
  switch (operand->kind) {
  case IR_SCALAR: return select_scalar(state, operand->scalar, slot);
  case IR_CHANNEL: return select_channel(state, operand->channel, slot);
  case IR_WALK:
    if (has_loops(operand) && state->length != 1) return select_walk(state, &operand->walk);
    return select_place(state->selector, operand->walk.start);
  default: return (Arg){0};
  }
}

static bool has_descriptor(const VectorSelector *state) {
  for (int slot = SLOT_D; slot < SLOT_S; slot++)
    if (state->args[slot].kind == ARG_DESCRIPTOR) return true;
  return false;
}

// What is evaluated once must not be in the register that each element writes.
static void separate_from_result(VectorSelector *state) {
  Reg *result = state->args[SLOT_D].kind == ARG_REGISTER ? state->args[SLOT_D].reg : NULL;
  for (int at = SLOT_A; result && at <= AT_COUNT; at++) {
    Arg *arg = &state->args[at];
    if (arg->reg != result || (at < SLOT_S && arg->kind == ARG_REGISTER)) continue;
    Arg copy = new_value(state->selector, result->type);
    add_move(state->selector, result->type, copy, arg_register(result));
    arg->reg = copy.reg;
  }
}

// A constant count stays on the instruction until the descriptors are allocated, which may leave it out.
static void select_count(VectorSelector *state, IrExpr *count) {
  Selector *selector = state->selector;
  Arg *arg = &state->args[AT_COUNT];
  if (count)
    *arg = in_register(selector, count->type, select_operand(selector, count));
  else if (state->length >= LENGTH_ENDLESS && state->length <= INT32_MAX)
    *arg = in_register(selector, TYPE_I32, arg_immediate((uint32_t)state->length));
  else if (state->length >= 0 && state->length < LENGTH_ENDLESS)
    *arg = arg_immediate((uint32_t)state->length);
}

// What a stuck report needs to say how far a wait has come.
static void add_notes(const VectorSelector *state, Instr *instr) {
  if (!ir_vector_waits(state->vector)) return;
  const SelectedLoop *loop = state->selector->loop;
  instr->forever = state->stmt->forever || state->vector->endless;
  if (state->vector->range != state->length) instr->range = state->vector->range;
  if (state->length == 1 && !state->vector->range && loop && (loop->turns || loop->total)) {
    instr->range = loop->turns;
    if (loop->total) instr->args[AT_TURNS] = arg_register(loop->total);
    instr->args[AT_LEFT] = arg_register(loop->counter);
  }
}

void select_vector(Selector *selector, const IrStmt *stmt, const Launch *launch) {
  VectorSelector state = {.selector = selector,
                          .stmt = stmt,
                          .vector = stmt->vector,
                          .launch = launch,
                          .threaded = launch != NULL};
  IrExpr *count = find_length(&state);
  if (state.length == 0 && !state.threaded) return;
  for (Slot slot = SLOT_D; slot < SLOT_S; slot++) state.args[slot] = select_slot(&state, slot);
  // The index is set early, so that the rest of the preparation fills the wait for it.
  if (state.index) {
    state.args[AT_INDEX] = index_register(selector);
    add_move(selector, TYPE_I16, state.args[AT_INDEX], select_operand(selector, state.index));
  }
  state.args[SLOT_S] = select_slot(&state, SLOT_S);
  if (has_descriptor(&state)) select_count(&state, count);
  // A register would not keep its value for as long as a microthread may wait.
  if (stmt->vector->turns && !state.threaded)
    state.args[AT_TURNS] = in_register(selector, TYPE_I16, select_operand(selector, stmt->vector->turns));
  if (state.length != 1) separate_from_result(&state);
  Instr *instr = add_command(selector, stmt->vector->opcode, (Arg){0}, (Arg){0});
  for (int at = 0; at < ARGS_PER_INSTR; at++) instr->args[at] = state.args[at];
  instr->origin = stmt->vector->origin;
  instr->blends = stmt->vector->blends;
  add_notes(&state, instr);
}
