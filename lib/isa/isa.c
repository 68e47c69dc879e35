// The instruction table, and the rules for which operands an instruction may have.
#include "isa/isa.h"

#include "isa/machine.h"

#include <string.h>

const OpInfo isa_ops[OPCODE_COUNT] = {
#define ISA_OP(name, mnemonic, form, destination, source, cost, meaning)                                     \
  {mnemonic, FORM_##form, TYPE_##destination, TYPE_##source, COST_##cost, meaning},
#include "isa/isa.def"
#undef ISA_OP
};

static const char *const type_names[] = {[TYPE_I16] = "xp",  [TYPE_U16] = "u16", [TYPE_F16] = "hp",
                                         [TYPE_I32] = "i32", [TYPE_U32] = "u32", [TYPE_F32] = "sp"};

const char *type_name(ScalarType type) {
  return type_names[type];
}

bool type_from_name(const char *name, ScalarType *type) {
  for (int candidate = TYPE_I16; candidate <= TYPE_F32; candidate++) {
    if (strcmp(name, type_names[candidate]) == 0) {
      *type = (ScalarType)candidate;
      return true;
    }
  }
  return false;
}

ScalarType isa_operand_type(Opcode opcode, Slot slot) {
  const OpInfo *info = &isa_ops[opcode];
  if (slot == SLOT_D) return info->destination;
  return slot == SLOT_S && info->form == FORM_SELECT ? TYPE_U16 : info->source;
}

bool isa_has_slot(Opcode opcode, Slot slot) {
  Form form = isa_ops[opcode].form;
  switch (slot) {
  case SLOT_D: return form >= FORM_LINK;
  case SLOT_A: return form != FORM_BARE;
  case SLOT_B: return form == FORM_COMMAND2 || form == FORM_DESCRIBE || form >= FORM_BINARY;
  default: return form >= FORM_SCALED;
  }
}

bool isa_is_code_address(Opcode opcode, Slot slot) {
  return opcode == OP_BIND ? slot == SLOT_B : isa_ops[opcode].cost == COST_BRANCH && slot == SLOT_A;
}

bool isa_is_vector(const Instruction *instruction) {
  if (isa_ops[instruction->opcode].form < FORM_UNARY) return false;
  for (int slot = SLOT_D; slot < SLOT_S; slot++)
    if (instruction->operands[slot].kind == OPERAND_DESCRIPTOR) return true;
  return false;
}

static bool is_power_of_two(const Operand *single) {
  enum { FRACTION_BITS = 23, INFINITE_EXPONENT = 0xff };
  uint32_t exponent = single->value >> FRACTION_BITS;
  return single->kind == OPERAND_IMMEDIATE && exponent << FRACTION_BITS == single->value && exponent > 0 &&
         exponent < INFINITE_EXPONENT;
}

CostClass isa_cost(const Instruction *instruction) {
  const Operand *operands = instruction->operands;
  bool scales = instruction->opcode == OP_FMULS &&
                (is_power_of_two(&operands[SLOT_A]) || is_power_of_two(&operands[SLOT_B]));
  return scales ? COST_SCALE32 : isa_ops[instruction->opcode].cost;
}

bool isa_is_addend(Opcode opcode, Slot slot) {
  const OpInfo *info = &isa_ops[opcode];
  return info->cost == COST_FADD16 || info->cost == COST_FADD32 ||
         (info->form == FORM_SCALED && slot == SLOT_A);
}

static const char *check_register(uint32_t number, int words) {
  if (number >= REGISTER_COUNT) return "there is no such register";
  return words == 2 && number % 2 ? "a pair of registers starts at an even one" : NULL;
}

static const char *check_descriptor(Form form, Slot slot, uint8_t number) {
  if (form < FORM_UNARY) return "this instruction takes no descriptor as a value";
  if (slot == SLOT_A && number >> 4 != 0) return "the first source's descriptor must be one of T00 to T0f";
  if (slot == SLOT_B && number >> 4 != 1) return "the second source's descriptor must be one of T10 to T1f";
  if (slot == SLOT_D && number >> 4 != 2) return "the destination's descriptor must be one of T20 to T2f";
  return NULL;
}

static const char *check_value(const Instruction *instruction, Slot slot) {
  const Operand *operand = &instruction->operands[slot];
  Form form = isa_ops[instruction->opcode].form;
  int words = isa_operand_words(instruction->opcode, slot);
  switch (operand->kind) {
  case OPERAND_REGISTER: return check_register(operand->number, words);
  case OPERAND_IMMEDIATE:
    if (slot == SLOT_D) return "the destination cannot be an immediate";
    return words == 1 && operand->value > UINT16_MAX ? "an immediate does not fit in 16 bits" : NULL;
  case OPERAND_MEMORY:
  case OPERAND_INDEXED:
    if (operand->value > UINT16_MAX) return "an address does not fit in 16 bits";
    return operand->kind == OPERAND_INDEXED ? check_register(operand->number, 1) : NULL;
  case OPERAND_DESCRIPTOR: return check_descriptor(form, slot, operand->number);
  case OPERAND_PREDICATE:
    if (slot != SLOT_D || form != FORM_COMPARE || isa_is_vector(instruction))
      return "a predicate can only be the destination of a scalar comparison";
    return operand->number < PREDICATE_COUNT ? NULL : "there is no such predicate";
  default: return "an operand is missing";
  }
}

static const char *check_operand(const Instruction *instruction, Slot slot) {
  const Operand *operand = &instruction->operands[slot];
  if (!isa_has_slot(instruction->opcode, slot))
    return operand->kind == OPERAND_NONE ? NULL : "there are too many operands";
  if (operand->kind == OPERAND_NONE) return "an operand is missing";
  bool describes = isa_ops[instruction->opcode].form == FORM_DESCRIBE;
  if (describes && slot == SLOT_D) {
    bool exists = operand->kind == OPERAND_DESCRIPTOR && operand->number < DESCRIPTOR_REGISTERS;
    return exists ? NULL : "the destination must be a descriptor register";
  }
  if (describes && slot == SLOT_A && operand->kind != OPERAND_MEMORY && operand->kind != OPERAND_INDEXED)
    return "a descriptor is loaded from memory";
  if (slot == SLOT_S && operand->kind != OPERAND_REGISTER && operand->kind != OPERAND_IMMEDIATE)
    return "the last operand must be a register or an immediate";
  return check_value(instruction, slot);
}

static const char *check_count(const Instruction *instruction) {
  if (instruction->count_kind == COUNT_SHORTEST) return NULL;
  if (!isa_is_vector(instruction)) return "only a vector instruction takes a count";
  if (instruction->count_kind == COUNT_IMMEDIATE)
    return instruction->count <= ISA_MAX_COUNT ? NULL : "a count does not fit in 16 bits";
  return check_register(instruction->count, instruction->count_kind == COUNT_REGISTER32 ? 2 : 1);
}

const char *isa_validate(const Instruction *instruction) {
  if ((unsigned)instruction->opcode >= OPCODE_COUNT) return "there is no such opcode";
  if (instruction->guarded && instruction->predicate >= PREDICATE_COUNT) return "there is no such predicate";
  for (int slot = SLOT_D; slot < SLOT_COUNT; slot++) {
    const char *problem = check_operand(instruction, (Slot)slot);
    if (problem) return problem;
  }
  return check_count(instruction);
}
