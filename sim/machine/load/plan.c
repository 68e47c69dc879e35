// Works out a vector instruction from its operands and descriptors: its sides, its count and its rate.
#include "machine/load/program.h"

#include "isa/wavelet.h"
#include "outcome.h"

static void describe_side(Plan *plan, Slot slot, const Described *described) {
  static const SideKind kinds[] = {
      [DESCRIPTOR_VECTOR] = SIDE_VECTOR, [DESCRIPTOR_WALK] = SIDE_WALK,  [DESCRIPTOR_CURSOR] = SIDE_CURSOR,
      [DESCRIPTOR_FIFO] = SIDE_FIFO,     [DESCRIPTOR_RECV] = SIDE_QUEUE, [DESCRIPTOR_SEND] = SIDE_QUEUE};
  const Descriptor *descriptor = &described->descriptor;
  Side *side = &plan->sides[slot];
  side->kind = kinds[descriptor->kind];
  side->stride = descriptor->stride;
  side->shape = descriptor->shape;
  side->bounds = described->bounds;
  plan->start.values[slot] = descriptor->base;
  if (descriptor->add_index && side->kind <= SIDE_WALK) side->at = AT_REGISTERS + INDEX_REGISTER;
  if (side->kind == SIDE_QUEUE) plan->start.queues[slot] = descriptor->queue;
  if (descriptor->kind == DESCRIPTOR_SEND) plan->packing = descriptor->packing;
  if (side->kind != SIDE_WALK && descriptor->length != LENGTH_ENDLESS &&
      descriptor->length < plan->start.count)
    plan->start.count = descriptor->length;
  plan->has_fifo |= side->kind == SIDE_FIFO;
  plan->varies |= side->kind == SIDE_WALK || side->kind == SIDE_CURSOR || side->kind == SIDE_FIFO;
}

static void fill_side(Plan *plan, Slot slot, const Operand *operand) {
  Side *side = &plan->sides[slot];
  if (operand->kind == OPERAND_REGISTER || operand->kind == OPERAND_INDEXED)
    side->at = (int16_t)(AT_REGISTERS + operand->number);
  if (operand->kind == OPERAND_REGISTER) {
    side->kind = plan->thread == MAIN && slot != SLOT_S ? SIDE_REGISTER : SIDE_VALUE;
    return;
  }
  side->kind = operand->kind == OPERAND_IMMEDIATE ? SIDE_VALUE : SIDE_VECTOR;
  if (slot < SLOT_S) side->bounds = plan->op->bounds[slot];
  plan->start.values[slot] = operand->value;
}

static bool suits(const Op *op, Slot slot, const Descriptor *descriptor) {
  bool accumulates = slot == SLOT_D && isa_ops[op->instruction.opcode].form == FORM_ACCUMULATE;
  switch (descriptor->kind) {
  case DESCRIPTOR_NONE: return false;
  case DESCRIPTOR_RECV: return slot != SLOT_D;
  case DESCRIPTOR_SEND: return slot == SLOT_D && !accumulates;
  case DESCRIPTOR_FIFO: return !accumulates;
  default: return true;
  }
}

// A step of fewer elements takes its share of the cycles.
static Rate limited(Rate rate, int elements) {
  if (elements >= rate.elements) return rate;
  return (Rate){(uint8_t)elements, (uint8_t)((rate.cycles * elements + rate.elements - 1) / rate.elements),
                (uint8_t)((rate.clash_cycles * elements + rate.elements - 1) / rate.elements)};
}

void plan_set_rate(Transfer *transfer, const Machine *machine, const Footing footings[SLOT_S]) {
  const Plan *plan = transfer->plan;
  const uint8_t *queues = transfer->queues;
  bool one_source = queues[SLOT_A] != NO_QUEUE && queues[SLOT_A] == queues[SLOT_B];
  bool one_each = plan->sides[SLOT_D].words == 1 && queues[SLOT_D] != NO_QUEUE && plan->packing >= PACK_WHOLE;
  bool scattered = one_source || one_each || plan->sides[SLOT_D].kind == SIDE_REGISTER;
  unsigned queue_words = 0; // 1 and 2 are its bits
  for (int slot = 0; slot < SLOT_S; slot++) {
    int16_t stride = footings[slot].stride;
    if (footings[slot].in_memory && stride != plan->sides[slot].words && (stride != 0 || slot == SLOT_D))
      scattered = true;
    if (queues[slot] != NO_QUEUE) queue_words |= plan->sides[slot].words;
  }
  Rate rate =
      scattered || queue_words > 1 ? plan->scattered_rate : limited(plan->rate, queue_words ? 2 : 255);
  bool clash = footings[SLOT_A].in_memory && footings[SLOT_B].in_memory &&
               sources_clash(machine, footings[SLOT_A].address, footings[SLOT_B].address);
  transfer->step_elements = rate.elements;
  transfer->step_cycles = clash ? rate.clash_cycles : rate.cycles;
}

static void choose_thread(Plan *plan, const Described *const described[SLOT_S]) {
  for (int slot = 0; slot < SLOT_S && plan->thread == MAIN; slot++) {
    if (!described[slot] || described[slot]->descriptor.microthread == MAIN_THREAD) continue;
    plan->thread = (uint8_t)(described[slot]->descriptor.microthread + 1);
    plan->completion = described[slot]->descriptor.done;
    plan->task = described[slot]->descriptor.task;
  }
}

bool plan_build(Plan *plan, const Machine *machine, const Program *program, const Op *op,
                const Described *const described[SLOT_S]) {
  const Instruction *instruction = &op->instruction;
  *plan = (Plan){.start = {.plan = plan, .count = COUNT_ENDLESS, .queues = {NO_QUEUE, NO_QUEUE, NO_QUEUE}},
                 .op = op,
                 .rate = machine->rates[isa_cost(instruction)],
                 .varies = instruction->count_kind > COUNT_IMMEDIATE};
  plan->scattered_rate = limited(plan->rate, 1);
  choose_thread(plan, described);
  Footing footings[SLOT_COUNT] = {0};
  for (Slot slot = SLOT_D; slot < SLOT_COUNT; slot++) {
    Side *side = &plan->sides[slot];
    if (instruction->operands[slot].kind == OPERAND_NONE) continue;
    side->words = (uint8_t)isa_operand_words(instruction->opcode, slot);
    if (slot == SLOT_S || !described[slot])
      fill_side(plan, slot, &instruction->operands[slot]);
    else if (suits(op, slot, &described[slot]->descriptor))
      describe_side(plan, slot, described[slot]);
    else
      return false;
    if (side->at && side->kind != SIDE_REGISTER) plan->uses_registers |= 1U << slot;
    footings[slot] = (Footing){side->kind == SIDE_VECTOR, (uint16_t)plan->start.values[slot], side->stride};
  }
  plan->is_gated = program->gated >> plan->start.queues[SLOT_D] & 1;
  if (plan->packing == PACK_DRAIN && !(program->outboxed >> plan->start.queues[SLOT_D] & 1)) return false;
  if (instruction->count_kind == COUNT_IMMEDIATE) plan->start.count = instruction->count;
  bool may_clash = footings[SLOT_A].in_memory && footings[SLOT_B].in_memory &&
                   plan->rate.clash_cycles != plan->rate.cycles;
  plan->varies |= may_clash && (plan->sides[SLOT_A].at || plan->sides[SLOT_B].at);
  plan_set_rate(&plan->start, machine, footings);
  return plan->thread == MAIN || instruction->operands[SLOT_D].kind != OPERAND_REGISTER;
}
