// Runs a `print` or an `assert`. It changes nothing in the core, and its accesses neither warn nor fault.
#include "isa/compute.h"
#include "machine/core/memory.h"
#include "machine/core/record.h"

#include <string.h>

static uint32_t peek(const Step *step, Operand operand, ScalarType type) {
  return operand_peek(step->band, step->core, operand, type_words(type), step->now);
}

static void run_on_registers(const Step *step, const Instruction *instruction) {
  Core *core = step->core;
  Opcode opcode = instruction->opcode;
  const Operand *d = &instruction->operands[SLOT_D];
  if (isa_ops[opcode].form < FORM_UNARY || isa_is_vector(instruction)) return;
  if (d->kind != OPERAND_REGISTER && d->kind != OPERAND_PREDICATE) return;
  if (instruction->guarded && core->memory[AT_PREDICATES + instruction->predicate] == instruction->negated)
    return;
  uint32_t values[SLOT_COUNT];
  for (Slot slot = SLOT_D; slot < SLOT_COUNT; slot++)
    values[slot] = peek(step, instruction->operands[slot], isa_operand_type(opcode, slot));
  uint32_t result = isa_compute(opcode, (Rounding)core->rounding, values[SLOT_A], values[SLOT_B],
                                values[isa_ops[opcode].form == FORM_ACCUMULATE ? SLOT_D : SLOT_S]);
  element_store(core->memory + (d->kind == OPERAND_REGISTER ? AT_REGISTERS : AT_PREDICATES) + d->number,
                type_words(isa_ops[opcode].destination), result);
}

static uint32_t value_of(const Step *step, const ProbeValue *value) {
  return peek(step, value->operand, value->type);
}

static void report(const Step *step, const Probe *probe) {
  Event event = {
      .kind = EVENT_PRINT, .index = (int32_t)step->op->probe, .value = (uint32_t)probe->values.count};
  if (probe->conditional && value_of(step, &probe->values.items[0]) == 0) return;
  if (probe->is_assert) {
    event = (Event){.kind = EVENT_ASSERT, .index = event.index};
    if (value_of(step, &probe->values.items[probe->values.count - 1]) == 0) record_fault(step, event);
  } else if (record_line(step, event)) {
    VEC_EACH (value, probe->values)
      text_add_bytes(&step->band->ledger.lines, &(uint32_t){value_of(step, value)}, sizeof(uint32_t));
  }
}

void probe_run(const Step *step) {
  const Probe *probe = &step->core->program->kernel->probes.items[step->op->probe];
  uint16_t saved[WORDS_BELOW_MEMORY], *registers = step->core->memory - WORDS_BELOW_MEMORY;
  memcpy(saved, registers, sizeof saved);
  for (size_t at = 0, words = 1; at < probe->code.count && words > 0; at += words) {
    Instruction instruction;
    words = isa_decode(probe->code.items + at, probe->code.count - at, &instruction);
    if (words > 0) run_on_registers(step, &instruction);
  }
  report(step, probe);
  memcpy(registers, saved, sizeof saved);
}
