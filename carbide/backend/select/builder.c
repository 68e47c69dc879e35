// Appending blocks and instructions to the routine that is being selected.
#include "backend/select/select.h"

Block *new_block(Selector *selector) {
  return ARENA_NEW(selector->backend->arena, Block);
}

static Block *new_named_entry(Selector *selector, const char *name, int task) {
  Block *block = new_block(selector);
  block->entry = ARENA_NEW(selector->backend->arena, EntryPoint);
  *block->entry = (EntryPoint){.name = name, .task = task, .handler = selector->handler, .at = selector->at};
  return block;
}

Block *new_entry(Selector *selector, int task) {
  return new_named_entry(selector, selector->routine->blocks.items[0]->entry->name, task);
}

static void start_block(Selector *selector, Block *block) {
  block->weight = selector->weight;
  VEC_PUSH(selector->backend->arena, selector->routine->blocks, block);
  selector->block = block;
}

Selector open_routine(const Selector *parent, IrFunction *function, const char *name, Location at) {
  Selector selector = {
      .shared = parent->shared,
      .backend = parent->backend,
      .routine = ARENA_NEW(parent->backend->arena, Routine),
      .at = at,
      .weight = 1,
      .contended = parent->contended,
      .repeats = parent->repeats,
      .handler = parent->handler,
      .outer_parallel = parent->outer_parallel,
  };
  selector.routine->function = function;
  start_block(&selector, new_named_entry(&selector, name, NO_INDEX));
  return selector;
}

void end_block(Selector *selector, BlockEnding ending, Block *next, Block *taken, Block *following) {
  Block *block = selector->block;
  block->ending = ending;
  block->next = next;
  block->taken = taken;
  block->at = selector->at;
  if (following) start_block(selector, following);
}

void close_routine(Selector *selector, BlockEnding ending, Block *taken) {
  end_block(selector, ending, NULL, taken, NULL);
  VEC_PUSH(selector->backend->arena, selector->backend->routines, selector->routine);
}

void fall_into(Selector *selector, Block *block) {
  end_block(selector, END_GOTO, block, NULL, block);
}

Instr *add_instr(Selector *selector, Opcode opcode, Arg d, Arg a, Arg b) {
  Instr *instr = instr_new(selector->backend, opcode, d, a, selector->at);
  instr->args[SLOT_B] = b;
  instr->role = selector->role;
  VEC_PUSH(selector->backend->arena, selector->block->code, instr);
  return instr;
}

Instr *add_command(Selector *selector, Opcode opcode, Arg a, Arg b) {
  return add_instr(selector, opcode, (Arg){0}, a, b);
}

void add_move(Selector *selector, ScalarType type, Arg d, Arg a) {
  add_instr(selector, move_opcode(type), d, a, (Arg){0});
}

Arg new_value(Selector *selector, ScalarType type) {
  return arg_register(routine_new_reg(selector->backend, selector->routine, type, NULL));
}

Arg fixed_register(Selector *selector, ScalarType type, int number) {
  Arg arg = new_value(selector, type);
  arg.reg->fixed = true;
  arg.reg->number = number;
  return arg;
}

Arg index_register(Selector *selector) {
  if (!selector->index_register)
    selector->index_register = fixed_register(selector, TYPE_I16, INDEX_REGISTER).reg;
  return arg_register(selector->index_register);
}

Arg temp_arg(Selector *selector, const IrTemp *temp) {
  TempFacts *facts = &selector->shared->temps[temp->id];
  if (facts->shared) {
    if (!facts->home) {
      facts->home = routine_new_slot(selector->backend, selector->routine, temp->type, temp->name);
      facts->home->owner = NULL;
    }
    return arg_memory(facts->home, 0);
  }
  if (facts->routine != selector->routine) {
    facts->routine = selector->routine;
    facts->reg = routine_new_reg(selector->backend, selector->routine, temp->type, temp->name);
  }
  return arg_register(facts->reg);
}
