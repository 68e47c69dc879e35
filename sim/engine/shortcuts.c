// Runs the main thread's instructions one after another.
#include "engine/shortcuts.h"

#include "engine/trains.h"

// NULL if the access needs its checks.
SPECIALIZED uint16_t *indexed_operand(const Core *core, const Op *op, Slot slot, int words) {
  const Operand *operand = &op->instruction.operands[slot];
  const Bounds *bounds = &core->program->bounds[op->bounds[slot]];
  int32_t address = (uint16_t)(operand->value + *core_register(core, operand->number));
  bool plain = address % words == 0 && address >= bounds->low && address + words <= bounds->high &&
               address + words <= core->owned;
  return plain ? core->memory + address : NULL;
}

SPECIALIZED const uint16_t *source(const uint16_t *memory, const Op *op, Slot slot) {
  return (op->direct[slot].is_immediate ? op->immediates : memory) + op->direct[slot].at;
}

// An opcode that is not `common` goes through isa_compute.
SPECIALIZED bool run_element(Opcode opcode, bool common, const Core *core, uint16_t *memory, const Op *op) {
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
  if (!place[CURSOR_SOURCE])
    return place[CURSOR_ORIGIN] + CURSOR_WORDS <= core->owned ? place[CURSOR_ADDRESS] : UNUSUAL;
  transfer->queues[slot] = (uint8_t)(place[CURSOR_SOURCE] - 1);
  return slot != SLOT_D && place[CURSOR_SOURCE] <= QUEUE_COUNT ? NO_ADDRESS : UNUSUAL;
}

// What transfer_resolve would do. False if that must be left to it.
static inline bool settle_cursors(const Band *band, const Core *core, Transfer *transfer) {
  int32_t d = settle_side(core, transfer, SLOT_D), a = settle_side(core, transfer, SLOT_A);
  int32_t b = settle_side(core, transfer, SLOT_B);
  const uint8_t *queues = transfer->queues;
  if (d == UNUSUAL || a == UNUSUAL || b == UNUSUAL) return false;
  if (queues[SLOT_A] == queues[SLOT_B] && queues[SLOT_A] != NO_QUEUE) return false;
  bool clash = (a | b) >= 0 && sources_clash(band->machine, a, b);
  transfer->step_elements = 1;
  transfer->step_cycles = clash ? transfer->plan->scattered_rate.clash_cycles : 1;
  transfer->regular = transfer->step_cycles == 1 || queues[SLOT_D] == NO_QUEUE;
  return true;
}

// The main thread's progress through one call.
typedef struct Stretch {
  const Op *op;
  Time now, stop;
  Time turn_end; // as it will be once a step has been made
  int thread;    // that made the last step, if that matters
  bool recorded; // the profile has the last instruction already
} Stretch;

// These return the cycles that the instruction takes, or 0 if it was not run to its end.
// Goes on with the main thread's transfer, if that has the core to itself.
SPECIALIZED Time run_transfer(Band *band, Core *core, Stretch *stretch, bool profiled) {
  Transfer *transfer = &core->transfers[MAIN];
  if (core->live != MAIN_BIT || !transfer->regular) return 0;
  Time end = train_run(band, core, transfer, stretch->now, band->limit, true);
  if (transfer_left(transfer) > 0) {
    stretch->now = end;
    return 0;
  }
  core->live = 0;
  stretch->stop = earlier(stretch->stop, band->limit); // in case it met a fault
  if (profiled) record_cycles(band, core, stretch->op, (Cycles){.issuing = stretch->op->gap});
  stretch->recorded = true;
  return end - stretch->now + stretch->op->gap;
}

SPECIALIZED Time count_down(uint16_t *counter, int words, const Op *op, const Op **next) {
  element_store(counter, words, element_load(counter, words) - 1);
  if (element_load(counter, words) == 0) return op->skip_cycles;
  *next = op->target;
  return op->cycles;
}

SPECIALIZED Time run_wait(Core *core, Stretch *stretch) {
  core->joined = (uint16_t)(*source(core->memory, stretch->op, SLOT_A) << 1 & core->live);
  core->wait_address = stretch->op->address;
  if (core->joined) stretch->stop = 0;
  return stretch->op->cycles;
}

SPECIALIZED Time run_start(Band *band, Core *core, Stretch *stretch) {
  const Plan *plan = stretch->op->plan;
  if (core->live >> plan->thread & 1) return 0;
  if (!core->live) {
    stretch->thread = MAIN;
    stretch->turn_end = stretch->now + band->machine->turn_steps;
    stretch->stop = earlier(stretch->stop, stretch->turn_end);
  }
  transfer_make_room(band, core, plan, stretch->now);
  transfer_copy(&core->transfers[plan->thread], plan, core);
  core->live |= 1U << plan->thread;
  return stretch->op->cycles;
}

SPECIALIZED Time run_exchange(Band *band, Core *core, Stretch *stretch, const Op **next) {
  Time end = shortcut_exchange(band, core, stretch->op, stretch->now);
  *next = stretch->op + stretch->op->exchange_count + 1;
  stretch->turn_end = core->turn_end;
  stretch->thread = core->first;
  stretch->recorded = true;
  if (core->joined) stretch->stop = 0;
  return end - stretch->now;
}

static inline uint64_t task_bit(const Op *op) {
  return (uint64_t)1 << op->instruction.operands[SLOT_A].value;
}

// `*next` starts as what follows the instruction.
SPECIALIZED Time run_op(Band *band, Core *core, Stretch *stretch, const Op **next, bool profiled) {
  const Op *op = stretch->op;
  uint16_t *memory = core->memory;
  if (memory[op->guard] != op->guard_value) return op->skip_cycles;
  switch (op->shortcut) {
#define COMMON_CASE(name)                                                                                    \
  case SHORTCUT_##name: return run_element(OP_##name, true, core, memory, op) ? op->cycles : 0;
    EACH_COMMON_OPCODE(COMMON_CASE)
  case SHORTCUT_ELEMENT: return run_element(op->instruction.opcode, false, core, memory, op) ? op->cycles : 0;
  case SHORTCUT_LOOP16: return count_down(memory + op->direct[SLOT_D].at, 1, op, next);
  case SHORTCUT_LOOP32: return count_down(memory + op->direct[SLOT_D].at, 2, op, next);
  case SHORTCUT_CALL:
    memory[op->direct[SLOT_D].at] = op[1].address;
    // fall through
  case SHORTCUT_JUMP: *next = op->target; return op->cycles;
  case SHORTCUT_RETURN:
    *next = program_op_at(core->program, *source(memory, op, SLOT_A));
    return *next ? op->cycles : 0;
  case SHORTCUT_BLOCK: core->blocked |= task_bit(op); return op->cycles;
  case SHORTCUT_UNBLOCK: core->blocked &= ~task_bit(op); return op->cycles;
  case SHORTCUT_ACTIVATE: core->activated |= task_bit(op); return op->cycles;
  case SHORTCUT_WAIT: return run_wait(core, stretch);
  case SHORTCUT_EXCHANGE:
    if (!(core->live | core->spares | core->helds) && stretch->now + op->exchange_cycles <= band->limit)
      return run_exchange(band, core, stretch, next);
    // fall through
  case SHORTCUT_START: return run_start(band, core, stretch);
  case SHORTCUT_BEGIN:
  case SHORTCUT_BEGIN_CURSORS:
    transfer_copy(&core->transfers[MAIN], op->plan, core);
    if (op->shortcut == SHORTCUT_BEGIN_CURSORS && !settle_cursors(band, core, &core->transfers[MAIN]))
      return 0;
    core->live |= MAIN_BIT;
    if (profiled) core->free_at = stretch->now;
    return run_transfer(band, core, stretch, profiled);
  default: return 0;
  }
}

bool shortcut_run_main(Band *band, Core *core) {
  bool profiled = band->observed;
  Time start = core->actor.clock;
  uint16_t was_live = core->live;
  Stretch stretch = {core->pc, start, band->limit, core_turn_end(band, core, MAIN, start), MAIN, false};
  if (was_live > MAIN_BIT) stretch.stop = earlier(stretch.stop, stretch.turn_end);
  const Op *next = stretch.op->ends_task ? NULL : stretch.op + 1;
  Time cycles = was_live & MAIN_BIT ? run_transfer(band, core, &stretch, profiled) : -1;
  while (cycles != 0) {
    if (cycles > 0) {
      if (profiled) {
        if (!stretch.recorded) record_cycles(band, core, stretch.op, (Cycles){.issuing = (uint64_t)cycles});
        stretch.recorded = false;
      }
      stretch.now += cycles;
      stretch.op = next;
      if (!next || stretch.now >= stretch.stop) break;
      next = next->ends_task ? NULL : next + 1;
    }
    cycles = run_op(band, core, &stretch, &next, profiled);
  }
  core->pc = stretch.op;
  if (stretch.now == start) return core->live != was_live;
  core->turn_end = stretch.turn_end;
  core_release(core, stretch.thread, stretch.now);
  return true;
}
