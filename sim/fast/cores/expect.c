// Follows the descriptor registers through a kernel, in the order of its code.
#include "fast/cores/expect.h"

// One that cannot be foreseen has DESCRIPTOR_NONE.
static Described foresee_load(const Program *program, const Instruction *load) {
  const Operand *from = &load->operands[SLOT_A], *offset = &load->operands[SLOT_B];
  Described loaded = {.bounds = program_bounds_at(program, (uint16_t)from->value)};
  if (from->kind != OPERAND_MEMORY || offset->kind != OPERAND_IMMEDIATE ||
      from->value + DESCRIPTOR_WORDS > program->kernel->data.count ||
      from->value + DESCRIPTOR_WORDS > program->memory_words ||
      !descriptor_decode(program->kernel->data.items + from->value, &loaded.descriptor))
    return (Described){0};
  loaded.descriptor.base += (uint16_t)offset->value;
  return loaded;
}

static bool expect_load(Expectation *expected, const Program *program, const Op *op, Described *registers) {
  unsigned number = op->instruction.operands[SLOT_D].number;
  expected->loaded_slots[SLOT_D] = program->loaded_slot[number];
  expected->described[SLOT_D] = registers[number] = foresee_load(program, &op->instruction);
  return registers[number].descriptor.kind != DESCRIPTOR_NONE;
}

static bool expect_plan(Expectation *expected, Arena *arena, const Machine *machine, const Program *program,
                        const FastOp *op, const Described *registers) {
  const Described *described[SLOT_S] = {0};
  for (Slot slot = SLOT_D; slot < SLOT_S; slot++) {
    const Operand *operand = &op->op->instruction.operands[slot];
    if (operand->kind != OPERAND_DESCRIPTOR) continue;
    described[slot] = &registers[operand->number];
    expected->loaded_slots[slot] = program->loaded_slot[operand->number];
    expected->described[slot] = *described[slot];
  }
  FastPlan *fast = ARENA_NEW(arena, FastPlan);
  Plan *plan = &fast->plan;
  if (!plan_build(plan, machine, program, op->op, described)) return false;
  plan->start.plan = plan;
  fast_plan_study(fast, program, op);
  expected->plan = fast;
  uint8_t output = plan->start.queues[SLOT_D];
  return plan->thread == MAIN && plan->completion == DONE_NOTHING && plan->start.count > 0 &&
         (output == NO_QUEUE || program->outputs >> output & 1);
}

void expect_descriptors(FastOp *ops, Arena *arena, const Machine *machine, const Program *program) {
  Described registers[DESCRIPTOR_REGISTERS];
  memcpy(registers, program->presets, sizeof registers);
  for (FastOp *op = ops; op < ops + program->op_count; op++) {
    Expectation expected = {0};
    if (op->op->class == CLASS_COMMAND && op->op->instruction.opcode == OP_LDT
            ? expect_load(&expected, program, op->op, registers)
            : op->op->class == CLASS_VECTOR && !op->plan &&
                  expect_plan(&expected, arena, machine, program, op, registers))
      op->expected = op->has_trap ? NULL : arena_copy(arena, &expected, sizeof expected);
  }
}
