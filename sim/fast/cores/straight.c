// A *straight run*: the main thread's instructions one after another, each by its way (code.h), with no
// choice of thread between them. It ends where another thread could get the core, where a transfer lacks a
// stamp, and at an instruction that must be run by the book.
#include "fast/cores/shortcuts.h"

#include "fast/cores/trains.h"
#include "machine/core/control.h"
#include "machine/core/cursor.h"

// NULL if the access needs its checks.
SPECIALIZED uint16_t *indexed_operand(const Core *core, const FastOp *op, Slot slot, int words) {
  const Operand *operand = &op->op->instruction.operands[slot];
  const Bounds *bounds = &core->program->bounds[op->op->bounds[slot]];
  int32_t address = (uint16_t)(operand->value + *core_register(core, operand->number));
  bool plain = address % words == 0 && address >= bounds->low && address + words <= bounds->high &&
               address + words <= core->owned;
  return plain ? core->memory + address : NULL;
}

SPECIALIZED const uint16_t *source(const uint16_t *memory, const FastOp *op, Slot slot) {
  return (op->direct[slot].is_immediate ? op->immediates : memory) + op->direct[slot].at;
}

// An opcode that is not `common` goes through isa_compute.
SPECIALIZED bool run_element(Opcode opcode, bool common, const Core *core, uint16_t *memory,
                             const FastOp *op) {
  ElementShape shape = element_shape(opcode);
  int words = type_words(shape.source), d_words = type_words(shape.destination);
  uint16_t *d = memory + op->direct[SLOT_D].at;
  const uint16_t *a = source(memory, op, SLOT_A), *b = source(memory, op, SLOT_B);
  if (__builtin_expect(op->indexed, 0)) {
    if (op->indexed & 1 << SLOT_D) d = indexed_operand(core, op, SLOT_D, d_words);
    if (op->indexed & 1 << SLOT_A) a = indexed_operand(core, op, SLOT_A, words);
    if (op->indexed & 1 << SLOT_B) b = indexed_operand(core, op, SLOT_B, words);
    if (!d || !a || !b) return false;
  }
  uint32_t first = element_load(a, words), second = shape.form == FORM_UNARY ? 0 : element_load(b, words),
           third = 0;
  if (shape.form == FORM_ACCUMULATE) third = element_load(d, d_words);
  if (shape.form >= FORM_SCALED)
    third = element_load(source(memory, op, SLOT_S), shape.form == FORM_SELECT ? 1 : words);
  if (!common && second == 0 && opcode_divides(opcode)) return false;
  Rounding rounding = (Rounding)core->rounding;
  element_store(d, d_words,
                common ? isa_element(opcode, rounding, first, second, third)
                       : isa_compute(opcode, rounding, first, second, third));
  return true;
}

// Settles a cursor side. Returns the address of its first element, NO_ADDRESS for a queue, or UNUSUAL.
enum { NO_ADDRESS = -1, UNUSUAL = -2 };

SPECIALIZED int32_t settle_side(const Core *core, Transfer *transfer, Slot slot) {
  SideKind kind = transfer->plan->sides[slot].kind;
  if (kind != SIDE_CURSOR) return kind == SIDE_VECTOR ? (int32_t)transfer->values[slot] : NO_ADDRESS;
  const uint16_t *place = core->memory + transfer->values[slot];
  if (cursor_is_unloaded(place)) return UNUSUAL;
  if (!place[CURSOR_SOURCE])
    return place[CURSOR_ORIGIN] + CURSOR_WORDS <= core->owned ? place[CURSOR_ADDRESS] : UNUSUAL;
  transfer->queues[slot] = (uint8_t)(place[CURSOR_SOURCE] - 1);
  return slot != SLOT_D && place[CURSOR_SOURCE] <= QUEUE_COUNT ? NO_ADDRESS : UNUSUAL;
}

// What transfer_start would go on to do. False if that must be left to it.
static inline bool settle_cursors(const FastBand *fast, const Core *core, Transfer *transfer) {
  int32_t d = settle_side(core, transfer, SLOT_D), a = settle_side(core, transfer, SLOT_A);
  int32_t b = settle_side(core, transfer, SLOT_B);
  const uint8_t *queues = transfer->queues;
  if (d == UNUSUAL || a == UNUSUAL || b == UNUSUAL) return false;
  if (queues[SLOT_A] == queues[SLOT_B] && queues[SLOT_A] != NO_QUEUE) return false;
  bool clash = (a | b) >= 0 && sources_clash(fast->band.machine, a, b);
  transfer->step_elements = 1;
  transfer->step_cycles = clash ? transfer->plan->scattered_rate.clash_cycles : 1;
  set_bit(&fast_core(core)->regular, MAIN, transfer->step_cycles == 1 || queues[SLOT_D] == NO_QUEUE);
  return true;
}

// The main thread's progress through one call.
typedef struct Stretch {
  const FastOp *op;
  Time now, stop;
  Time turn_end; // as it will be once a step has been made
  int thread;    // that made the last step, if that matters
  bool recorded; // the profile has the last instruction already
} Stretch;

// These return the cycles that the instruction takes, or 0 if it was not run to its end.
// Goes on with the main thread's transfer, if that has the core to itself.
SPECIALIZED Time run_transfer(FastBand *fast, Core *core, Stretch *stretch, bool profiled) {
  Transfer *transfer = &core->transfers[MAIN];
  if (core->live != MAIN_BIT || !thread_is_regular(core, MAIN)) return 0;
  Time end = train_run(fast, core, transfer, stretch->now, fast->limit, true);
  if (transfer_left(transfer) > 0) {
    stretch->now = end;
    return 0;
  }
  core->live = 0;
  stretch->stop = earlier(stretch->stop, fast->limit); // in case it met a fault
  if (profiled) record_cycles(&fast->band, core, stretch->op->op, (Cycles){.issuing = stretch->op->gap});
  stretch->recorded = true;
  return end - stretch->now + stretch->op->gap;
}

SPECIALIZED Time run_branch(Opcode opcode, uint16_t *memory, const FastOp *op, const FastOp **next) {
  uint16_t *d = memory + op->direct[SLOT_D].at;
  int words = opcode == OP_LOOP32 ? 2 : 1;
  Branch branch = branch_decide(opcode, op->op, branch_counts(opcode) ? element_load(d, words) : 0);
  if (opcode != OP_JMP) element_store(d, words, branch.d);
  if (!branch.taken) return op->skip_cycles;
  *next = op->target;
  return op->cycles;
}

SPECIALIZED Time run_return(const Core *core, const FastOp *op, const FastOp **next) {
  const Op *target = program_op_at(core->program, *source(core->memory, op, SLOT_A));
  if (!target) return 0;
  *next = fast_op(core, target);
  return op->cycles;
}

SPECIALIZED Time run_wait(Core *core, Stretch *stretch) {
  core_wait(core, stretch->op->op->address, *source(core->memory, stretch->op, SLOT_A));
  if (core->joined) stretch->stop = 0;
  return stretch->op->cycles;
}

SPECIALIZED Time run_start(FastBand *fast, Core *core, Stretch *stretch) {
  const FastPlan *plan = stretch->op->plan;
  if (core->live >> plan->plan.thread & 1) return 0;
  if (!core->live) {
    stretch->thread = MAIN;
    stretch->turn_end = stretch->now + fast->band.machine->turn_steps;
    stretch->stop = earlier(stretch->stop, stretch->turn_end);
  }
  transfer_make_room(fast, core, plan, stretch->now);
  transfer_begin(core, plan);
  core->live |= 1U << plan->plan.thread;
  return stretch->op->cycles;
}

SPECIALIZED Time run_exchange(FastBand *fast, Core *core, Stretch *stretch, const FastOp **next) {
  Time end = exchange_run(fast, core, stretch->op, stretch->now);
  *next = stretch->op + stretch->op->exchange_count + 1;
  stretch->turn_end = core->turn_end;
  stretch->thread = core->first;
  stretch->recorded = true;
  if (core->joined) stretch->stop = 0;
  return end - stretch->now;
}

// `*next` starts as what follows the instruction.
SPECIALIZED Time run_op(FastBand *fast, Core *core, Stretch *stretch, const FastOp **next, bool profiled) {
  const FastOp *op = stretch->op;
  uint16_t *memory = core->memory;
  if (memory[op->guard] != op->guard_value) return op->skip_cycles;
  switch (op->way) {
#define COMMON_CASE(name)                                                                                    \
  case WAY_##name: return run_element(OP_##name, true, core, memory, op) ? op->cycles : 0;
    EACH_COMMON_OPCODE(COMMON_CASE)
  case WAY_ELEMENT: return run_element(op->op->instruction.opcode, false, core, memory, op) ? op->cycles : 0;
#define BRANCH_CASE(name)                                                                                    \
  case WAY_##name: return run_branch(OP_##name, memory, op, next);
    EACH_BRANCH_OPCODE(BRANCH_CASE)
  case WAY_RETURN: return run_return(core, op, next);
#define TASK_CASE(name)                                                                                      \
  case WAY_##name: core_command_task(core, OP_##name, *source(memory, op, SLOT_A)); return op->cycles;
    EACH_TASK_OPCODE(TASK_CASE)
  case WAY_WAIT: return run_wait(core, stretch);
  case WAY_EXCHANGE:
    if (!(core->live | core->spares | core->helds) && stretch->now + op->exchange_cycles <= fast->limit)
      return run_exchange(fast, core, stretch, next);
    // fall through
  case WAY_START: return run_start(fast, core, stretch);
  case WAY_BEGIN:
  case WAY_BEGIN_CURSORS:
    transfer_begin(core, op->plan);
    if (op->way == WAY_BEGIN_CURSORS && !settle_cursors(fast, core, &core->transfers[MAIN])) return 0;
    core->live |= MAIN_BIT;
    if (profiled) core->free_at = stretch->now;
    return run_transfer(fast, core, stretch, profiled);
  default: return 0;
  }
}

SPECIALIZED bool run(FastBand *fast, Core *core, bool profiled) {
  Time start = fast_core(core)->actor.clock;
  uint16_t was_live = core->live;
  Stretch stretch = {fast_op(core, core->pc),
                     start,
                     fast->limit,
                     core_turn_end(&fast->band, core, MAIN, start),
                     MAIN,
                     false};
  if (was_live > MAIN_BIT) stretch.stop = earlier(stretch.stop, stretch.turn_end);
  const FastOp *next = stretch.op->ends_task ? NULL : stretch.op + 1;
  Time cycles = was_live & MAIN_BIT ? run_transfer(fast, core, &stretch, profiled) : -1;
  while (cycles != 0) {
    if (cycles > 0) {
      if (profiled) {
        if (!stretch.recorded)
          record_cycles(&fast->band, core, stretch.op->op, (Cycles){.issuing = (uint64_t)cycles});
        stretch.recorded = false;
      }
      stretch.now += cycles;
      stretch.op = next;
      if (!next || stretch.now >= stretch.stop) break;
      next = next->ends_task ? NULL : next + 1;
    }
    cycles = run_op(fast, core, &stretch, &next, profiled);
  }
  core->pc = stretch.op ? stretch.op->op : NULL;
  if (stretch.now == start) return core->live != was_live;
  core->turn_end = stretch.turn_end;
  fast->taken[SHORTCUT_STRAIGHT_RUN]++;
  core_release_at(core, stretch.thread, stretch.now);
  return true;
}

__attribute__((noinline)) static bool run_profiled(FastBand *fast, Core *core) {
  return run(fast, core, true);
}

bool straight_run(FastBand *fast, Core *core) {
  return fast->band.observed ? run_profiled(fast, core) : run(fast, core, false);
}
