// One instruction: its guard, its operands and what follows them.
#include "assembler.h"

#include "reference.h"

static bool is_lone_register(const AsmValue *value) {
  return value->letter && !value->name && !value->has_number;
}

static Operand memory_operand(Assembler *assembler, const AsmValue *value) {
  if (value->letter == 'T' && is_lone_register(value))
    return (Operand){OPERAND_DESCRIPTOR, value->register_number, 0};
  if (value->letter && value->letter != 'R')
    say_error(assembler->diagnostics, CODE_BAD_OPERAND, value->at,
              "bad operand: only a register from R0 to Rf can index memory");
  return (Operand){value->letter ? OPERAND_INDEXED : OPERAND_MEMORY, value->register_number,
                   asm_value_sum(assembler, value, 1)};
}

Operand operand_build(Assembler *assembler, const AsmValue *value, ScalarType type) {
  if (value->bracketed) return memory_operand(assembler, value);
  if (!is_lone_register(value))
    return (Operand){OPERAND_IMMEDIATE, 0, asm_value_bits(assembler, value, type)};
  uint8_t number = value->register_number;
  if (value->letter == 'P') return (Operand){OPERAND_PREDICATE, number, 0};
  bool wide = type_words(type) == 2;
  if (value->letter == 'T')
    say_error(assembler->diagnostics, CODE_BAD_OPERAND, value->at,
              "bad operand: write [T%02x] for a descriptor's elements", number);
  else if (wide != (value->letter == 'D'))
    say_error(assembler->diagnostics, CODE_BAD_OPERAND, value->at,
              "bad operand: this one has %d bits, so it needs a register such as %c%x", wide ? 32 : 16,
              wide ? 'D' : 'R', number & ~1U);
  return (Operand){OPERAND_REGISTER, number, 0};
}

static bool takes_task(Opcode opcode) {
  return opcode == OP_BLK || opcode == OP_UBLK || opcode == OP_ACTVT || opcode == OP_BIND ||
         opcode == OP_EXPECT || opcode == OP_ARRIVE;
}

static Operand slot_operand(Assembler *assembler, Opcode opcode, Slot slot, const AsmValue *value) {
  if (opcode == OP_LDT && slot == SLOT_D && value->letter == 'T' && is_lone_register(value))
    return (Operand){OPERAND_DESCRIPTOR, value->register_number, 0};
  if (slot == SLOT_A && takes_task(opcode) && name_task(assembler, value) != NO_INDEX)
    return (Operand){OPERAND_IMMEDIATE, 0, (uint32_t)name_task(assembler, value)};
  const OpInfo *info = &isa_ops[opcode];
  ScalarType type = isa_operand_type(opcode, slot);
  bool only_moves =
      info->cost == COST_MOVE16 || info->cost == COST_MOVE32 || (info->form == FORM_SELECT && slot != SLOT_S);
  if (value->is_float && only_moves) type = type_words(type) == 2 ? TYPE_F32 : TYPE_F16;
  return operand_build(assembler, value, type);
}

static bool has_its_operands(Assembler *assembler, const Statement *statement) {
  size_t count = 0;
  for (int slot = SLOT_D; slot < SLOT_COUNT; slot++) count += isa_has_slot(statement->opcode, (Slot)slot);
  if (statement->values.count == count &&
      statement->has_destination == isa_has_slot(statement->opcode, SLOT_D))
    return true;
  say_error(assembler->diagnostics, CODE_WRONG_OPERANDS, statement->at, "wrong operands: write `%s`",
            instruction_form(assembler->arena, statement->opcode));
  return false;
}

static void read_count(Assembler *assembler, const AsmValue *count, Instruction *instruction) {
  if (is_lone_register(count) && !count->bracketed && (count->letter == 'R' || count->letter == 'D')) {
    instruction->count_kind = count->letter == 'D' ? COUNT_REGISTER32 : COUNT_REGISTER16;
    instruction->count = count->register_number;
  } else {
    instruction->count_kind = COUNT_IMMEDIATE;
    instruction->count = (uint32_t)asm_value_integer(assembler, count, 0, ISA_MAX_COUNT);
  }
}

static Operand read_counter(Assembler *assembler, const AsmValue *value, ScalarType type) {
  Operand counter = operand_build(assembler, value, type);
  if (counter.kind == OPERAND_DESCRIPTOR)
    say_error(assembler->diagnostics, CODE_BAD_OPERAND, value->at,
              "bad operand: a descriptor cannot count turns");
  return counter;
}

static void read_suffixes(Assembler *assembler, AsmAttributes attributes, Instruction *instruction,
                          Note *note) {
  const AsmValue *count = attribute_value(attributes, "count"), *left = attribute_value(attributes, "left");
  if (count) read_count(assembler, count, instruction);
  instruction->ends_task = attribute_find(attributes, "end");
  note->forever = attribute_find(attributes, "forever");
  note->range = (uint32_t)attribute_integer(assembler, attributes, "range", 0, UINT32_MAX, 0);
  if (left)
    note->left =
        read_counter(assembler, left, note->range > UINT16_MAX || left->letter == 'D' ? TYPE_U32 : TYPE_U16);
  const AsmValue *turns = attribute_value(attributes, "turns");
  if (turns) note->turns = read_counter(assembler, turns, TYPE_U16);
}

Instruction instruction_build(Assembler *assembler, const Statement *statement, Note *note) {
  static const AttributeRule rules[] = {{"count", 1, 1, false},
                                        {"forever", 0, 0, false},
                                        {"range", 1, 1, false},
                                        {"left", 1, 1, false},
                                        {"turns", 1, 1, false},
                                        {"end", 0, 0, false},
                                        {0}};
  const Instruction harmless = {.opcode = OP_NOP};
  *note = (Note){.within = {NO_INDEX, NO_INDEX, NO_INDEX}};
  int errors = assembler->diagnostics->errors;
  if (!has_its_operands(assembler, statement) ||
      !attributes_check(assembler, statement, statement->attributes, rules))
    return harmless;
  const AsmValue *guard = &statement->guard, *value = statement->values.items;
  if (guard->letter && guard->letter != 'P')
    say_error(assembler->diagnostics, CODE_BAD_OPERAND, guard->at, "bad operand: a guard is P0, P1 or P2");
  Instruction instruction = {.opcode = statement->opcode,
                             .guarded = guard->letter,
                             .negated = statement->negated,
                             .predicate = guard->register_number};
  for (int slot = SLOT_D; slot < SLOT_COUNT; slot++) {
    if (!isa_has_slot(statement->opcode, (Slot)slot)) continue;
    instruction.operands[slot] = slot_operand(assembler, statement->opcode, (Slot)slot, value);
    if (slot < SLOT_S && value->bracketed) note->within[slot] = name_symbol(assembler, value);
    value++;
  }
  read_suffixes(assembler, statement->attributes, &instruction, note);
  if (assembler->diagnostics->errors != errors || diag_gave_up(assembler->diagnostics)) return harmless;
  const char *problem = isa_validate(&instruction);
  if (problem) say_error(assembler->diagnostics, CODE_BAD_OPERAND, statement->at, "bad operand: %s", problem);
  return problem ? harmless : instruction;
}
