// Making and asking about instructions, blocks and routines.
#include "backend/mir.h"

bool arg_equal(Arg a, Arg b) {
  return a.kind == b.kind && a.value == b.value && a.reg == b.reg && a.object == b.object &&
         a.desc == b.desc && a.block == b.block;
}

bool arg_is_volatile(Arg arg) {
  return arg.kind == ARG_MEMORY && ir_is_volatile((IrPlace){.object = arg.object});
}

Instr *instr_new(Backend *backend, Opcode opcode, Arg d, Arg a, Location at) {
  Instr *instr = ARENA_NEW(backend->arena, Instr);
  instr->opcode = opcode;
  instr->args[SLOT_D] = d;
  instr->args[SLOT_A] = a;
  instr->at = at;
  instr->thread = NO_INDEX;
  backend->instructions++;
  return instr;
}

bool instr_is_vector(const Instr *instr) {
  for (int slot = SLOT_D; slot < SLOT_S; slot++)
    if (instr->args[slot].kind == ARG_DESCRIPTOR) return instr->opcode != OP_LDT;
  return false;
}

bool instr_on_microthread(const Instr *instr) {
  for (int slot = SLOT_D; slot < SLOT_S; slot++) {
    const Desc *desc = instr->args[slot].desc;
    if (desc && desc->microthread != MAIN_THREAD) return true;
  }
  return false;
}

bool instr_is_move(const Instr *instr) {
  return (instr->opcode == OP_MOV16 || instr->opcode == OP_MOV32) && !instr_is_vector(instr);
}

bool instr_is_pure(const Instr *instr) {
  return isa_ops[instr->opcode].form >= FORM_UNARY && !instr_is_vector(instr) &&
         !arg_is_volatile(instr->args[SLOT_D]) && !arg_is_volatile(instr->args[SLOT_A]) &&
         !arg_is_volatile(instr->args[SLOT_B]);
}

Reg *instr_written(const Instr *instr) {
  return instr->args[SLOT_D].kind == ARG_REGISTER ? instr->args[SLOT_D].reg : NULL;
}

Reg *instr_read(const Instr *instr, int at) {
  const Arg *arg = &instr->args[at];
  if (at != SLOT_D || arg->kind != ARG_REGISTER) return arg->reg;
  // A vector instruction may have no elements, and then d keeps its value.
  Form form = isa_ops[instr->opcode].form;
  bool may_be_empty = instr_is_vector(instr) && instr->args[AT_COUNT].kind != ARG_IMMEDIATE;
  return form == FORM_ACCUMULATE || form == FORM_LINK || may_be_empty ? arg->reg : NULL;
}

Reg *routine_new_reg(Backend *backend, Routine *routine, ScalarType type, const char *name) {
  Reg *reg = ARENA_NEW(backend->arena, Reg);
  *reg = (Reg){.id = (uint32_t)routine->regs.count, .name = name, .type = type, .number = NO_INDEX};
  VEC_PUSH(backend->arena, routine->regs, reg);
  return reg;
}

IrObject *routine_new_slot(Backend *backend, const Routine *routine, ScalarType type, const char *name) {
  IrObject *slot = ir_new_object(backend->program, STORAGE_HIDDEN, name ? name : "value", type, 1);
  slot->owner = routine->function;
  slot->at = routine->function->at;
  return slot;
}

int block_successors(const Block *block, Block *successors[2]) {
  successors[0] = block->next;
  successors[1] = block->taken;
  switch (block->ending) {
  case END_GOTO:
  case END_YIELD: return 1;
  case END_BRANCH:
  case END_COUNT: return 2;
  default: return 0;
  }
}

void block_take_ending(Block *to, const Block *from) {
  to->ending = from->ending;
  to->next = from->next;
  to->taken = from->taken;
  to->at = from->at;
}

void routine_renumber(Routine *routine) {
  uint32_t index = 0;
  EACH_BLOCK (block, routine) {
    block->index = index++;
    block->predecessors = 0;
  }
  EACH_BLOCK (block, routine) {
    Block *successors[2];
    for (int i = block_successors(block, successors); i-- > 0;) successors[i]->predecessors++;
  }
}

const Routine *routine_at(const Backend *backend, size_t position) {
  return backend->routines.items[listed_routine(position, backend->routines.count)];
}

void label_entries(const Backend *backend, UniqueNames *names) {
  for (size_t i = 0; i < backend->routines.count; i++) {
    EACH_BLOCK (block, routine_at(backend, i)) {
      if (block->entry) block->label = unique_name(names, block->entry->name);
    }
  }
}

Datum *datum_of(Backend *backend, const IrObject *object) {
  while (backend->data.count <= object->id)
    VEC_PUSH(backend->arena, backend->data, ARENA_NEW(backend->arena, Datum));
  return backend->data.items[object->id];
}

IrObject *backend_new_words(Backend *backend, const char *name, uint32_t words, Location at) {
  IrObject *object = ir_new_object(backend->program, STORAGE_HIDDEN, name, TYPE_U16, words);
  object->at = at;
  for (uint32_t i = 0; i < words; i++) VEC_PUSH(backend->arena, object->initial, 0);
  return object;
}
