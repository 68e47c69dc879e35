// One step of a vector instruction, element by element. A step moves up to `step_elements` elements, and
// takes at most one wavelet from each input queue. Some steps move none, but clear the way for the next: they
// drop a control wavelet, set a lone half aside, or send a word that an earlier instruction held back.
#include "isa/compute.h"
#include "machine/core/cursor.h"
#include "machine/core/memory.h"
#include "machine/core/record.h"
#include "machine/core/transfer.h"

static uint16_t *fifo_of(const Core *core, const Transfer *transfer, Slot slot) {
  return core->memory + transfer->values[slot];
}

// The elements that a FIFO can give, or can take if it is d.
static uint32_t fifo_elements(const Core *core, const Transfer *transfer, Slot slot) {
  const uint16_t *fifo = fifo_of(core, transfer, slot);
  int words = slot == SLOT_D        ? fifo[FIFO_CAPACITY] - fifo[FIFO_USED]
              : fifo[FIFO_CAPACITY] ? fifo[FIFO_USED]
                                    : 0;
  return words < 0 ? 0 : (uint32_t)words >> (transfer->plan->sides[slot].words - 1);
}

Slot transfer_blocked_fifo(const Core *core, const Transfer *transfer) {
  static const Slot order[] = {SLOT_A, SLOT_B, SLOT_D};
  for (size_t i = 0; i < COUNT_OF(order); i++)
    if (transfer->plan->sides[order[i]].kind == SIDE_FIFO && fifo_elements(core, transfer, order[i]) == 0)
      return order[i];
  return SLOT_COUNT;
}

// The address of the word that is `offset` past the FIFO's first.
static uint16_t fifo_address(const uint16_t *fifo, uint32_t offset) {
  return (uint16_t)(fifo[FIFO_BASE] +
                    (fifo[FIFO_CAPACITY] ? (fifo[FIFO_HEAD] + offset) % fifo[FIFO_CAPACITY] : 0));
}

uint16_t transfer_address(const Core *core, int thread, Slot slot) {
  const Transfer *transfer = &core->transfers[thread];
  const Side *side = &transfer->plan->sides[slot];
  switch (side->kind) {
  case SIDE_VECTOR: return (uint16_t)(transfer->values[slot] + transfer->done * (uint32_t)side->stride);
  case SIDE_WALK: return core->extras->privates[thread]->walks[slot][CURSOR_ADDRESS];
  case SIDE_CURSOR:
    return transfer->queues[slot] == NO_QUEUE ? core->memory[transfer->values[slot] + CURSOR_ADDRESS] : 0;
  case SIDE_FIFO: {
    const uint16_t *fifo = fifo_of(core, transfer, slot);
    return fifo_address(fifo, slot == SLOT_D ? fifo[FIFO_USED] : 0);
  }
  default: return 0;
  }
}

typedef struct Element {
  uint16_t address;
  uint32_t bounds;
} Element;

// Finds a side's next element in memory, and moves the side on.
static Element next_element(const Step *step, Transfer *transfer, Slot slot) {
  Core *core = step->core;
  const Side *side = &transfer->plan->sides[slot];
  Element element = {transfer_address(core, step->thread, slot), side->bounds};
  if (side->kind == SIDE_WALK) {
    uint16_t *walk = core->extras->privates[step->thread]->walks[slot];
    cursor_advance(walk, walk, 1);
  } else if (side->kind == SIDE_CURSOR) {
    Cursor cursor = cursor_at(step, (uint16_t)transfer->values[slot]);
    if (!cursor.origin) return element;
    element.bounds = program_bounds_at(core->program, cursor.place[CURSOR_ORIGIN]);
    cursor_advance(cursor.place, cursor.origin, 1);
  } else if (side->kind == SIDE_FIFO) {
    uint16_t *fifo = fifo_of(core, transfer, slot);
    if (slot != SLOT_D) fifo[FIFO_HEAD] = (uint16_t)(fifo_address(fifo, side->words) - fifo[FIFO_BASE]);
    fifo[FIFO_USED] = (uint16_t)(fifo[FIFO_USED] + (slot == SLOT_D ? side->words : -side->words));
    element.bounds = 0;
  }
  return element;
}

static uint32_t read_source(const Step *step, Transfer *transfer, Slot slot) {
  const Side *side = &transfer->plan->sides[slot];
  uint8_t queue = transfer->queues[slot];
  if (queue != NO_QUEUE) {
    if (side->words == 2 && !queue_has_spare(step->core, queue)) return queue_take(step, queue).bits;
    uint32_t low = queue_read_word(step, queue);
    return side->words == 2 ? low | (uint32_t)queue_read_word(step, queue) << 16 : low;
  }
  if (side->kind <= SIDE_VALUE) return transfer->values[slot];
  if (side->kind == SIDE_REGISTER) return element_load(step->core->memory + side->at, side->words);
  Element element = next_element(step, transfer, slot);
  return memory_load(step, slot, element.address, side->words, element.bounds);
}

static uint32_t *latch(const Step *step) {
  return &core_private(step->band, step->core, step->thread)->latch;
}

static bool packs_pairs(const Plan *plan) {
  return plan->sides[SLOT_D].words == 1 && plan->packing <= PACK_HOLD;
}

static void send_element(const Step *step, const Transfer *transfer, uint32_t value) {
  uint8_t queue = transfer->queues[SLOT_D];
  Packing packing = (Packing)transfer->plan->packing;
  bool is_control = packing == PACK_CONTROL || (packing == PACK_CALL && transfer->done == 0);
  if (packs_pairs(transfer->plan))
    queue_write_word(step, queue, (uint16_t)value);
  else if (packing == PACK_FLIP)
    queue_send(step, queue, 0, MARK_FLIP);
  else if (packing == PACK_DRAIN)
    queue_drain(step, queue);
  else
    queue_send(step, queue, value, is_control ? MARK_CONTROL : MARK_DATA);
}

void transfer_element(const Step *step, Transfer *transfer) {
  Core *core = step->core;
  const Plan *plan = transfer->plan;
  const Side *d = &plan->sides[SLOT_D];
  Opcode opcode = step->op->instruction.opcode;
  uint32_t a = transfer->latched ? *latch(step) : read_source(step, transfer, SLOT_A);
  uint32_t b = read_source(step, transfer, SLOT_B), c = transfer->values[SLOT_S];
  transfer->latched = false;
  if (b == 0 && opcode_divides(opcode)) record_fault(step, (Event){.kind = EVENT_DIVISION_BY_ZERO});
  if (core->faulted) return;
  Element element =
      d->kind == SIDE_REGISTER || d->kind == SIDE_QUEUE ? (Element){0} : next_element(step, transfer, SLOT_D);
  if (isa_ops[opcode].form == FORM_ACCUMULATE)
    c = d->kind == SIDE_REGISTER ? element_load(core->memory + d->at, d->words)
                                 : memory_load(step, SLOT_D, element.address, d->words, element.bounds);
  uint32_t result = isa_compute(opcode, (Rounding)core->rounding, a, b, c);
  SHOW(step, computed, a, b, c, result);
  if (d->kind == SIDE_REGISTER)
    element_store(core->memory + d->at, d->words, result);
  else if (d->kind != SIDE_QUEUE)
    memory_store(step, SLOT_D, element.address, d->words, element.bounds, result);
  else
    send_element(step, transfer, result);
  transfer->done++;
}

static bool has_one_source(const Transfer *transfer) {
  const Side *sides = transfer->plan->sides;
  if (transfer->queues[SLOT_A] != NO_QUEUE) return transfer->queues[SLOT_A] == transfer->queues[SLOT_B];
  return sides[SLOT_A].kind == SIDE_FIFO && sides[SLOT_B].kind == SIDE_FIFO &&
         transfer->values[SLOT_A] == transfer->values[SLOT_B];
}

// Uses the step, if it must, to deal with something that stands between a queue and the next element.
static bool clear_the_way(const Step *step, Transfer *transfer) {
  Core *core = step->core;
  const Plan *plan = transfer->plan;
  for (Slot slot = SLOT_A; slot <= SLOT_B; slot++) {
    const Ring *input = transfer_input(core, transfer, slot);
    uint8_t queue = transfer->queues[slot];
    Mark mark = input ? ring_first_mark(input) : MARK_DATA;
    if (mark == MARK_CONTROL)
      queue_drop_control(step, queue);
    else if (mark == MARK_HALF && plan->sides[slot].words == 2 && !queue_has_spare(core, queue))
      queue_set_aside(step, queue);
    else
      continue;
    return true;
  }
  uint8_t output = transfer->queues[SLOT_D];
  if (output != NO_QUEUE && queue_holds_back(core, output) && !packs_pairs(plan) &&
      plan->packing != PACK_DRAIN) {
    queue_flush(step, output);
    return true;
  }
  if (transfer->latched || !has_one_source(transfer)) return false;
  *latch(step) = read_source(step, transfer, SLOT_A);
  transfer->latched = true;
  return true;
}

static uint32_t step_elements(const Core *core, const Transfer *transfer) {
  uint32_t elements =
      transfer_left(transfer) < transfer->step_elements ? transfer_left(transfer) : transfer->step_elements;
  if (transfer->latched) return 1;
  for (Slot slot = SLOT_D; slot < SLOT_S; slot++) {
    uint8_t queue = transfer->queues[slot];
    if (transfer->plan->sides[slot].kind == SIDE_FIFO && fifo_elements(core, transfer, slot) < elements)
      elements = fifo_elements(core, transfer, slot);
    if (queue == NO_QUEUE) continue;
    if (slot == SLOT_D ? queue_holds_back(core, queue)
                       : queue_has_spare(core, queue) || ring_first_mark(core->inputs[queue]) == MARK_HALF)
      elements = 1;
  }
  return elements;
}

Pause transfer_pause(const Core *core, const Transfer *transfer) {
  Ring *lacking = NULL;
  Time ready = transfer_ready(core, transfer, &lacking);
  for (Slot slot = SLOT_A; slot <= SLOT_B; slot++) {
    const Ring *input = transfer_input(core, transfer, slot);
    if (input && ring_arrival(input) == ready) return PAUSE_RECEIVING;
  }
  return PAUSE_SENDING;
}

static void trace_wait(const Step *step, const Transfer *transfer, Pause pause) {
  Ring *lacking = NULL;
  Time ready = transfer_ready(step->core, transfer, &lacking);
  if (ready <= LONG_AGO) return;
  uint64_t since = step->core->extras->ready_since[step->thread], until = band_cycle(step->band, ready);
  if (until > since)
    record_trace(step, pause == PAUSE_RECEIVING ? TRACE_RECEIVE_WAIT : TRACE_SEND_WAIT, ready,
                 (TraceEvent){.cycle = since - until, .cycles = (uint32_t)(until - since)});
}

void transfer_step(const Step *step) {
  Core *core = step->core;
  Transfer *transfer = &core->transfers[step->thread];
  Pause pause = step->band->observed ? transfer_pause(core, transfer) : PAUSE_IDLE;
  if (step_is_traced(step)) trace_wait(step, transfer, pause);
  if (clear_the_way(step, transfer)) {
    step_issue(step, 1, pause);
    return;
  }
  uint32_t elements = step_elements(core, transfer);
  for (uint32_t i = 0; i < elements && !core->faulted; i++) transfer_element(step, transfer);
  bool ends = transfer_left(transfer) == 0;
  uint8_t output = transfer->queues[SLOT_D];
  if (ends && output != NO_QUEUE && transfer->plan->packing == PACK_PAIRS && queue_holds_back(core, output))
    queue_flush(step, output);
  step_issue(step, transfer_cycles(transfer, elements) + (ends && step->thread == MAIN ? step->op->gap : 0),
             pause);
  if (step->band->is_profiled) record_clash(step->band, core, transfer, elements);
  if (ends && step->thread == MAIN) record_delay(step->band, core, step->op);
  if (ends) transfer_end(step);
}
