// Scheduling: filling the cycles in which the core would wait for a float result.
//
// In `a <- (a + b) * b; c <- c + d;` the multiplication must wait for the first sum, and the second sum can
// run in that gap. The pass goes through each block with a small model of the core's timing. At each place it
// tries each of the next few instructions first, and keeps the order unless another finishes them all sooner.
// Nothing moves past a wait, a volatile access, a command or a probe.
#include "backend/cues.h"
#include "backend/passes.h"

enum { LOOKAHEAD = 16, RESULTS_IN_FLIGHT = 4 };

typedef struct PendingResult {
  const Instr *instr;
  int64_t ready;
} PendingResult;

// The core's timing, as far as the order of one block decides it.
typedef struct Pipeline {
  Backend *backend;
  PendingResult results[RESULTS_IN_FLIGHT];
  size_t result_count;
  int64_t now;
} Pipeline;

static bool is_float_operation(const Instr *instr) {
  return isa_ops[instr->opcode].cost >= COST_FADD16;
}

// The variable that a memory operand or a descriptor reaches; NULL if that could be any, or a channel.
static IrObject *object_reached(Backend *backend, const Arg *arg) {
  if (!arg->desc) return arg->object;
  if (arg->desc->kind == DESCRIPTOR_CURSOR) return datum_of(backend, arg->desc->object)->walks;
  return arg->desc->kind <= DESCRIPTOR_WALK ? arg->desc->object : NULL;
}

static bool is_in_memory(const Arg *arg) {
  return arg->kind == ARG_MEMORY || arg->kind == ARG_DESCRIPTOR;
}

static bool result_overlaps(Backend *backend, const Instr *writer, const Instr *user, int slot) {
  const Arg *a = &writer->args[SLOT_D], *b = &user->args[slot];
  IrObject *object_a = object_reached(backend, a), *object_b = object_reached(backend, b);
  if (!object_a || !object_b) return true;
  if (object_a != object_b) return ir_may_overlap(object_a, object_b);
  if (a->reg || b->reg || a->desc || b->desc) return true;
  int distance = (int16_t)(b->value - a->value);
  return distance < isa_operand_words(writer->opcode, SLOT_D) &&
         -distance < isa_operand_words(user->opcode, (Slot)slot);
}

// Whether `user` reads or writes what `writer` writes; with `waits_only`, in a source that must wait for it.
static bool touches_result(Backend *backend, const Instr *writer, const Instr *user, bool waits_only) {
  const Arg *result = &writer->args[SLOT_D];
  for (int at = SLOT_D; at < ARGS_PER_INSTR; at++) {
    if (waits_only && (at == SLOT_D || at >= SLOT_COUNT || isa_is_addend(user->opcode, (Slot)at))) continue;
    const Arg *arg = &user->args[at];
    if (result->kind == ARG_REGISTER && arg->reg == result->reg) return true;
    if (result->kind == ARG_PREDICATE && arg->kind == ARG_PREDICATE) return true;
    if (is_in_memory(result) && is_in_memory(arg) && result_overlaps(backend, writer, user, at)) return true;
  }
  return false;
}

static int64_t earliest_start(const Pipeline *pipeline, const Instr *instr) {
  int64_t start = pipeline->now;
  for (size_t i = 0; is_float_operation(instr) && i < RESULTS_IN_FLIGHT; i++) {
    const PendingResult *result = &pipeline->results[i];
    if (result->ready > start && touches_result(pipeline->backend, result->instr, instr, true))
      start = result->ready;
  }
  return start;
}

static void issue(Pipeline *pipeline, const Instr *instr) {
  const Arg *count = &instr->args[AT_COUNT];
  pipeline->now =
      earliest_start(pipeline, instr) + (count->kind == ARG_IMMEDIATE && count->value ? count->value : 1);
  if (!is_float_operation(instr) || instr->args[SLOT_D].desc) return;
  int64_t ready = pipeline->now + pipeline->backend->program->machine->float_dependence;
  pipeline->results[pipeline->result_count++ % RESULTS_IN_FLIGHT] = (PendingResult){instr, ready};
}

static bool is_movable(Backend *backend, const Instr *instr) {
  if (instr->role != ROLE_CODE || isa_ops[instr->opcode].form < FORM_UNARY) return false;
  for (int slot = SLOT_D; slot < SLOT_S; slot++) {
    const Arg *arg = &instr->args[slot];
    if (is_in_memory(arg) && ir_is_volatile((IrPlace){.object = object_reached(backend, arg)})) return false;
  }
  return true;
}

// A shape or a cursor is state that the operands do not show, so instructions with one keep their order
// with each other and with the stores that set them.
static bool has_hidden_state(Backend *backend, const Instr *instr) {
  const Arg *d = &instr->args[SLOT_D];
  if (d->kind != ARG_MEMORY) return instr_is_vector(instr);
  const Datum *datum = datum_of(backend, d->object);
  return instr_is_vector(instr) || datum->is_shape || datum->is_cursor;
}

static bool can_go_first(Backend *backend, Instr *const *code, size_t candidate) {
  const Instr *instr = code[candidate];
  for (size_t i = 0; i < candidate; i++) {
    if (touches_result(backend, code[i], instr, false) || touches_result(backend, instr, code[i], false) ||
        (has_hidden_state(backend, instr) && has_hidden_state(backend, code[i])))
      return false;
  }
  return true;
}

// When the first few instructions are done, if the one at `first` goes before the others.
static int64_t finish_time(Pipeline pipeline, Instr *const *code, size_t count, size_t first) {
  issue(&pipeline, code[first]);
  for (size_t i = 0; i < count; i++)
    if (i != first) issue(&pipeline, code[i]);
  return pipeline.now;
}

// Moves to the front whichever of the next few instructions lets them all finish soonest.
static void choose_next(const Pipeline *pipeline, Instr **code, size_t count) {
  size_t best = 0;
  if (count > LOOKAHEAD) count = LOOKAHEAD;
  int64_t soonest = finish_time(*pipeline, code, count, 0);
  bool may_stall = soonest > pipeline->now + (int64_t)count;
  for (size_t i = 0; may_stall && i < count && is_movable(pipeline->backend, code[i]); i++) {
    if (i == 0 || !can_go_first(pipeline->backend, code, i)) continue;
    int64_t finish = finish_time(*pipeline, code, count, i);
    if (finish >= soonest) continue;
    best = i;
    soonest = finish;
  }
  if (best) cues_overtake(pipeline->backend, code, best);
  Instr *chosen = code[best];
  for (; best > 0; best--) code[best] = code[best - 1];
  code[0] = chosen;
}

void schedule(Backend *backend, Routine *routine) {
  EACH_BLOCK (block, routine) {
    Pipeline pipeline = {.backend = backend};
    for (size_t i = 0; i < block->code.count; i++) {
      if (block->code.items[i]->role != ROLE_CODE) continue;
      choose_next(&pipeline, block->code.items + i, block->code.count - i);
      issue(&pipeline, block->code.items[i]);
    }
  }
}
