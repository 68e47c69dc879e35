// Runs cues: evaluates their terms, and checks the indexes that they describe. The image's
// reader has made sure that each cue's terms fit the stack and give its kind's arguments.
#include "isa/compute.h"
#include "machine/core/memory.h"
#include "machine/core/record.h"
#include "sanitize/shadow.h"

typedef struct CueStack {
  uint32_t *values;
  int depth;
} CueStack;

static uint32_t narrowed(uint32_t bits, Opcode opcode, Slot slot) {
  return isa_operand_words(opcode, slot) == 1 ? (uint16_t)bits : bits;
}

// The result takes the place of the first operand. False if it is unknown.
static bool operate(const Step *step, Opcode opcode, uint32_t *operands, int count) {
  if (opcode == OP_LD16 || opcode == OP_LD32) {
    Operand place = {OPERAND_MEMORY, 0, (uint16_t)operands[0]};
    operands[0] = operand_peek(step->band, step->core, place, opcode == OP_LD32 ? 2 : 1, step->now);
    return place.value < MEMORY_WORDS;
  }
  uint32_t a = narrowed(operands[0], opcode, SLOT_A),
           b = count > 1 ? narrowed(operands[1], opcode, SLOT_B) : 0;
  uint32_t c = count > 2 ? narrowed(operands[2], opcode, isa_last_source(opcode)) : 0;
  if (b == 0 && opcode_divides(opcode)) return false;
  operands[0] = isa_compute(opcode, (Rounding)step->core->rounding, a, b, c);
  return true;
}

// False if a value is unknown.
static bool evaluate(const Step *step, const CoreShadow *shadow, const Cue *cue, CueStack *stack) {
  VEC_EACH (term, cue->terms) {
    int operands = term->kind == TERM_NUMBER ? 0 : cue_term_operands(*term);
    uint32_t *top = &stack->values[stack->depth - operands];
    stack->depth += 1 - operands;
    switch (term->kind) {
    case TERM_NUMBER: *top = term->value; break;
    case TERM_REGISTER: *top = *core_register(step->core, term->value); break;
    case TERM_KEPT:
      if (*top >= shadow->guide->kept_count || !shadow->kept[*top].is_known) return false;
      *top = shadow->kept[*top].bits;
      break;
    default:
      if (!operate(step, (Opcode)term->value, top, operands)) return false;
    }
  }
  return true;
}

// ---- Indexes

// How far the loops take an index from the value that it has on their first turn.
typedef struct Reach {
  int64_t down, up;
} Reach;

static int64_t sweep_turns(const uint32_t *sweep) {
  return (int16_t)sweep[SWEEP_LIMIT] - (int16_t)sweep[SWEEP_FIRST];
}

static void extend(Reach *reach, const uint32_t *sweep, int sign) {
  int64_t span = (sweep_turns(sweep) - 1) * (int16_t)sweep[SWEEP_STEP];
  *(span < 0 ? &reach->down : &reach->up) += sign * span;
}

// If some turn leaves the dimension, each loop from the outermost goes on until the loops inside it can
// leave. That gives the first such turn.
static void check_index(const Step *step, CoreShadow *shadow, const Cue *cue, const CueStack *stack) {
  const uint32_t *sweeps = stack->values + cue_kinds[CUE_INDEX].arguments,
                 *end = stack->values + stack->depth;
  int32_t size = (int16_t)stack->values[1];
  uint32_t first = stack->values[0];
  Reach reach = {0};
  for (const uint32_t *sweep = sweeps; sweep < end; sweep += SWEEP_VALUES) {
    if (sweep_turns(sweep) < 1) return;
    first += sweep[SWEEP_FIRST] * sweep[SWEEP_STEP];
    extend(&reach, sweep, 1);
  }
  int64_t index = (int16_t)first;
  if (index + reach.down >= 0 && index + reach.up < size) return;
  for (const uint32_t *sweep = sweeps; sweep < end; sweep += SWEEP_VALUES) {
    extend(&reach, sweep, -1);
    int64_t by = (int16_t)sweep[SWEEP_STEP], below = index + reach.down, above = size - 1 - index - reach.up;
    if (by && below >= 0 && above >= 0) index += by * ((by > 0 ? above / by : below / -by) + 1);
  }
  Event event = {.kind = EVENT_BAD_INDEX,
                 .symbol = cue_number(step, cue),
                 .index = (int32_t)index,
                 .value = size < 0 ? 0 : (uint32_t)size};
  record_finding(step, shadow, event_of_step(step, event));
}

static void run_cue(const Step *step, CoreShadow *shadow, const Cue *cue) {
  CueStack stack = {.values = shadow->guide->stack};
  const uint32_t *values = stack.values;
  if (!evaluate(step, shadow, cue, &stack)) {
    if (cue->kind == CUE_KEEP) shadow->kept[cue->terms.items[0].value].is_known = false;
    return;
  }
  switch (cue->kind) {
  case CUE_KEEP: shadow->kept[values[0]] = (Kept){values[1], true}; break;
  case CUE_INDEX: check_index(step, shadow, cue, &stack); break;
  case CUE_UNSET: values_unset(step, shadow, cue, (int32_t)values[0], values[1]); break;
  case CUE_UNSET_REGISTER:
    values_unset(step, shadow, cue, AT_REGISTERS + (int32_t)values[0], values[1]);
    break;
  case CUE_FORK: races_fork(step, shadow, values[0], values[1], values[2]); break;
  default: shadow->values.call = cue_number(step, cue); shadow->values.call_met_nonfinite = false;
  }
}

void cues_run(const Step *step, CoreShadow *shadow, bool after) {
  const Station *station = shadow->station;
  for (uint32_t number = station->first_cue; number < station->end_cue; number++) {
    const Cue *cue = &step->core->program->kernel->cues.items[number];
    bool is_due = (cue->when == CUE_AFTER) == after && !(cue->when == CUE_ENTERING && shadow->jumped_back);
    if (is_due && cue->kind < CUE_THREAD) run_cue(step, shadow, cue);
  }
}
