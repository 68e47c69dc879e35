// Starting and ending a transfer.
#include "machine/core/cursor.h"
#include "machine/core/memory.h"
#include "machine/core/record.h"
#include "machine/core/transfer.h"

static Footing resolve_side(const Step *step, Transfer *transfer, Slot slot) {
  const Side *side = &transfer->plan->sides[slot];
  uint16_t address = (uint16_t)transfer->values[slot];
  if (side->kind == SIDE_FIFO) memory_block(step, address, FIFO_WORDS);
  if (side->kind == SIDE_WALK) {
    uint16_t *walk = core_private(step->band, step->core, transfer->plan->thread)->walks[slot];
    uint32_t elements = cursor_copy_shape(step, walk, address, side->shape);
    bool counted = step->op->instruction.count_kind != COUNT_SHORTEST;
    if (elements == 0 || (!counted && elements < transfer->count)) transfer->count = elements;
    return (Footing){true, address, cursor_stride(walk, 0)};
  }
  if (side->kind != SIDE_CURSOR) return (Footing){side->kind == SIDE_VECTOR, address, side->stride};
  Cursor cursor = cursor_at(step, address);
  if (cursor.origin) return (Footing){true, cursor.place[CURSOR_ADDRESS], cursor_stride(cursor.origin, 0)};
  if (slot == SLOT_D) record_fault(step, (Event){.kind = EVENT_BAD_OPERAND, .address = address});
  if (!cursor.place || slot == SLOT_D) return (Footing){0};
  if (!cursor_is_unloaded(cursor.place))
    transfer->queues[slot] = (uint8_t)(cursor.place[CURSOR_SOURCE] - 1);
  else if (transfer->count)
    record_fault(step, (Event){.kind = EVENT_UNLOADED_STREAM, .address = address});
  return (Footing){0};
}

// The part of starting that a plan that varies has left open.
static void resolve(const Step *step, Transfer *transfer) {
  const Instruction *instruction = &step->op->instruction;
  if (instruction->count_kind > COUNT_IMMEDIATE) {
    const uint16_t *count = core_register(step->core, instruction->count);
    int32_t value =
        instruction->count_kind == COUNT_REGISTER16 ? (int16_t)*count : (int32_t)element_load(count, 2);
    transfer->count = value < 1 ? 0 : (uint32_t)value;
  }
  Footing footings[SLOT_S];
  for (Slot slot = SLOT_D; slot < SLOT_S; slot++) footings[slot] = resolve_side(step, transfer, slot);
  plan_set_rate(transfer, step->band->machine, footings);
}

static void find_descriptors(const Step *step, const Described *described[SLOT_S]) {
  const Program *program = step->core->program;
  for (int slot = 0; slot < SLOT_S; slot++) {
    const Operand *operand = &step->op->instruction.operands[slot];
    described[slot] = NULL;
    if (operand->kind != OPERAND_DESCRIPTOR) continue;
    uint8_t loaded = program->loaded_slot[operand->number];
    described[slot] = loaded ? &core_extras(step->band, step->core)->loaded[loaded - 1]
                             : &program->presets[operand->number];
  }
}

const Plan *transfer_keep_plan(Band *band, Core *core, const Plan *plan,
                               const Described *const described[SLOT_S]) {
  Private *own = core_private(band, core, plan->thread);
  for (int slot = 0; slot < SLOT_S; slot++)
    if (described[slot]) own->described[slot] = *described[slot];
  if (!own->plan) own->plan = band_allocate(band, PART_PLAN, core->tile, sizeof *own->plan);
  *own->plan = *plan;
  own->plan->start.plan = own->plan;
  uint8_t output = plan->start.queues[SLOT_D];
  if (output != NO_QUEUE && !core->outputs[output]) core_connect_output(band, core, output);
  return own->plan;
}

void transfer_start(const Step *step) {
  Core *core = step->core;
  Plan built;
  const Described *described[SLOT_S];
  const Plan *plan = step->op->plan ? step->op->plan : &built;
  if (plan == &built) {
    find_descriptors(step, described);
    if (!plan_build(&built, step->band->machine, core->program, step->op, described)) {
      record_fault(step, (Event){.kind = EVENT_BAD_OPERAND});
      return;
    }
  }
  Transfer *transfer = &core->transfers[plan->thread];
  if (core->live >> plan->thread & 1) {
    record_fault(step, (Event){.kind = EVENT_MICROTHREAD_BUSY,
                               .address = transfer->plan->op->address,
                               .value = plan->thread - 1U});
    return;
  }
  if (plan == &built) plan = transfer_keep_plan(step->band, core, &built, described);
  transfer_copy(transfer, plan, core);
  if (plan->varies) resolve(step, transfer);
  if (core->faulted) return;

  Step own = *step;
  own.thread = plan->thread;
  if (step_is_traced(step)) {
    record_trace(&own, TRACE_TRANSFER_START, step->now, (TraceEvent){0});
    core_extras(step->band, core)->ready_since[own.thread] = band_cycle(step->band, step->now);
  }
  if (plan->thread != MAIN || transfer->count == 0) {
    step_issue(step, step->op->cycles, PAUSE_IDLE);
    record_delay(step->band, core, step->op);
  }
  core->live |= 1U << plan->thread;
  if (plan->thread != MAIN) core_go_on(step);
  if (transfer->count == 0) transfer_end(&own);
}

void transfer_end(const Step *step) {
  Core *core = step->core;
  const Plan *plan = core->transfers[step->thread].plan;
  core->live &= ~(1U << step->thread);
  core->joined &= core->live;
  if (step_is_traced(step)) record_trace(step, TRACE_TRANSFER_END, core->free_at, (TraceEvent){0});
  if (step->thread == MAIN) core_go_on(step);
  if (plan->completion == DONE_ACTIVATE) core->activated |= (uint64_t)1 << plan->task;
  if (plan->completion == DONE_UNBLOCK) core->blocked &= ~((uint64_t)1 << plan->task);
  if (plan->completion == DONE_ARRIVE) core_arrive(step->band, core, plan->task);
}
