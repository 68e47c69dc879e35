// Appending blocks and instructions to the routine that is being selected.
#include "backend/select/select.h"

Block *new_block(Selector *selector) {
  return ARENA_NEW(selector->backend->arena, Block);
}

static Block *new_entry(Arena *arena, const TaskRoutine *source, EntryPoint entry) {
  entry.name = source->name;
  entry.handler = source->handler;
  Block *block = ARENA_NEW(arena, Block);
  block->entry = arena_copy(arena, &entry, sizeof entry);
  return block;
}

Block *task_entry(Selection *shared, const Task *task) {
  Block **entry = &shared->entries[task->index];
  if (!*entry)
    *entry = new_entry(shared->backend->arena, task->routine,
                       (EntryPoint){.task = task->id,
                                    .status = task->status,
                                    .at = task->at,
                                    .waits = task->waits,
                                    .queue = task->socket ? task->socket->input_queue : 0,
                                    .in_background = task->in_background});
  return *entry;
}

static void start_block(Selector *selector, Block *block) {
  block->weight = selector->weight;
  VEC_PUSH(selector->backend->arena, selector->routine->blocks, block);
  selector->block = block;
}

Selector open_routine(Selection *shared, const TaskRoutine *source) {
  Arena *arena = shared->backend->arena;
  Selector selector = {.shared = shared,
                       .backend = shared->backend,
                       .routine = ARENA_NEW(arena, Routine),
                       .at = source->at,
                       .weight = 1,
                       .thread = source->function->thread};
  *selector.routine = (Routine){.function = source->function,
                                .is_thread = source->kind == ROUTINE_THREAD,
                                .on_main_thread = source->on_main_thread};
  EntryPoint called = {.is_function = true, .task = NO_INDEX, .at = source->at};
  start_block(&selector,
              source->first ? task_entry(shared, source->first) : new_entry(arena, source, called));
  return selector;
}

void end_block(Selector *selector, BlockEnding ending, Block *next, Block *taken, Block *following) {
  Block *block = selector->block;
  selector->cues =
      cues_end_block(selector->backend, block, selector->cues, following && following->starts_loop);
  block->ending = ending;
  block->next = next;
  block->taken = taken;
  block->at = selector->at;
  if (following) start_block(selector, following);
}

void close_routine(Selector *selector, BlockEnding ending, Block *taken) {
  end_block(selector, ending, NULL, taken, NULL);
  routine_renumber(selector->routine);
  VEC_PUSH(selector->backend->arena, selector->backend->routines, selector->routine);
}

void fall_into(Selector *selector, Block *block) {
  end_block(selector, END_GOTO, block, NULL, block);
}

Instr *add_instr(Selector *selector, Opcode opcode, Arg d, Arg a, Arg b) {
  Instr *instr = instr_new(selector->backend, opcode, d, a, selector->at);
  instr->args[SLOT_B] = b;
  instr->role = selector->role;
  instr->thread = (int)selector->thread;
  instr->copies = selector->copies;
  if (instr->role == ROLE_CODE) {
    instr->before = selector->cues;
    selector->cues = (CodeCues){0};
  }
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

// A temp that threads share lives in memory, as under `debug` does one that the source names. Any other is in
// a register of each routine that uses it.
Arg temp_arg(Selector *selector, IrTemp *temp) {
  if (selector->shared->tasks->shared_temps[temp->id] ||
      (selector->backend->program->keeps_all && temp->is_cued)) {
    if (!temp->home) {
      temp->home = routine_new_slot(selector->backend, selector->routine, temp->type, temp->name);
      temp->home->owner = NULL;
    }
    return arg_memory(temp->home, 0);
  }
  if (selector->shared->users[temp->id] != selector->routine) {
    selector->shared->users[temp->id] = selector->routine;
    temp->reg = routine_new_reg(selector->backend, selector->routine, temp->type, temp->name);
    temp->reg->temp = temp;
  }
  return arg_register(temp->reg);
}
