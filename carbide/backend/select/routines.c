// Selecting the task form: a routine for each of its routines, and an instruction or two for each step.
//
// A routine is selected when a step first calls or binds it. So callees come before their callers in the back
// end's list, and a thread or a handler can take its weight from the place that starts it.
#include "backend/select/select.h"
#include "ir/scopes.h"

// A guess at how many messages a handler serves.
enum { HANDLER_WEIGHT = 100 };

static void command_task(Selector *selector, Opcode opcode, const Task *task, Arg b) {
  add_command(selector, opcode, arg_block(ARG_TASK, task_entry(selector->shared, task)), b);
}

static Instr *command_number(Selector *selector, Opcode opcode, uint32_t number) {
  return add_command(selector, opcode, arg_immediate(number), (Arg){0});
}

// Parameters, the result and the return address have slots in the function's frame.
static void take_parameters(Selector *selector, SelectedRoutine *selected) {
  Backend *backend = selector->backend;
  Routine *routine = selector->routine;
  const IrFunction *function = routine->function;
  routine->link = routine->return_address =
      routine_new_slot(backend, routine, TYPE_U16, arena_printf(backend->arena, "%s_return", function->name));
  if (function->returns) {
    const char *name = arena_printf(backend->arena, "%s_result", function->name);
    selector->result = selected->result = routine_new_slot(backend, routine, function->result, name);
  }
  VEC_EACH (param, function->params) {
    IrObject *slot = routine_new_slot(backend, routine, (*param)->type, (*param)->name);
    Arg value = temp_arg(selector, *param);
    if (value.reg) value.reg->home = slot;
    add_move(selector, slot->type, value, arg_memory(slot, 0));
    VEC_PUSH(backend->arena, selected->params, slot);
  }
}

// How often a routine is expected to run, if what starts it runs `starts` times. Calls are counted later.
static double routine_weight(const TaskRoutine *source, double starts) {
  switch (source->kind) {
  case ROUTINE_FUNCTION:
  case ROUTINE_REFUSAL: return 0;
  case ROUTINE_HANDLER: return source->after ? starts : HANDLER_WEIGHT;
  default: return starts;
  }
}

static const SelectedRoutine *select_routine(Selection *shared, const TaskRoutine *source,
                                             const Selector *starter) {
  SelectedRoutine *selected = &shared->routines[source->index];
  if (selected->routine) return selected;
  Selector selector = open_routine(shared, source);
  selected->routine = selector.routine;
  selector.routine->weight = routine_weight(source, starter ? starter->weight : 1);
  if (starter && source->after) selector.routine->link = starter->routine->link;
  if (source->kind == ROUTINE_FUNCTION) take_parameters(&selector, selected);
  selector.epilogue = new_block(&selector);
  select_steps(&selector, &source->steps);
  fall_into(&selector, selector.epilogue);
  select_steps(&selector, &source->closing);
  if (source->kind == ROUTINE_HANDLER && source->after)
    close_routine(&selector, END_LEAVE, task_entry(shared, source->after));
  else
    close_routine(&selector, source->kind == ROUTINE_FUNCTION ? END_RETURN : END_EXIT, NULL);
  return selected;
}

static void select_call(Selector *selector, const TaskStep *step) {
  const IrStmt *stmt = step->stmt;
  const SelectedRoutine *selected = select_routine(selector->shared, step->callee, selector);
  Routine *callee = selected->routine;
  for (size_t i = 0; i < selected->params.count; i++)
    select_into(selector, arg_memory(selected->params.items[i], 0), stmt->args.items[i]);
  Arg link = arg_memory(callee->return_address, 0);
  add_instr(selector, OP_CALL, link, arg_block(ARG_LABEL, callee->blocks.items[0]), (Arg){0})->callee =
      callee;
  if (stmt->temp && selected->result)
    add_move(selector, stmt->temp->type, temp_arg(selector, stmt->temp), arg_memory(selected->result, 0));
}

static void select_bind(Selector *selector, const Task *task) {
  if (task == task->routine->first) select_routine(selector->shared, task->routine, selector);
  command_task(selector, OP_BIND, task, arg_block(ARG_LABEL, task_entry(selector->shared, task)));
}

static void select_yield(Selector *selector, const Task *task) {
  Block *entry = task_entry(selector->shared, task);
  end_block(selector, END_YIELD, entry, NULL, entry);
}

static void take_wavelet(Selector *selector, const IrHandler *handler) {
  IrTemp *wavelet = handler->wavelet, *index = handler->index;
  Arg index_source = index ? index_register(selector) : (Arg){0};
  if (index) cues_take_register(selector->backend, &selector->cues, index_source.reg);
  if (wavelet) {
    Arg source = fixed_register(selector, wavelet->type, WAVELET_REGISTER);
    source.reg->name = wavelet->name;
    cues_take_register(selector->backend, &selector->cues, source.reg);
    add_move(selector, wavelet->type, temp_arg(selector, wavelet), source);
  }
  if (index) add_move(selector, index->type, temp_arg(selector, index), index_source);
}

// Until the IDs are settled, a `blks` names the one task that it spares.
static void select_hold(Selector *selector, const TaskStep *step) {
  Selection *shared = selector->shared;
  if (!shared->held)
    shared->held = ir_new_cell(selector->backend->program, "held", TYPE_U32, step->at).object;
  Arg held = arg_memory(shared->held, 0);
  if (step->kind == DO_HOLD)
    add_instr(selector, OP_BLKS, held, arg_block(ARG_TASK, task_entry(shared, step->task)), (Arg){0});
  else
    add_command(selector, OP_UBLKS, held, (Arg){0});
}

static void select_wake(Selector *selector) {
  for (int sleeper = 0; sleeper < selector->shared->tasks->sleepers; sleeper++)
    command_number(selector, OP_ACTVT, (uint32_t)(TASK_LAST_FREE - sleeper));
}

// Whether the step may leave nothing of its own for a debugger to stop at.
static bool needs_filler(const TaskStep *step) {
  bool stops = false;
  VEC_EACH (cue, step->cues) stops |= (*cue)->kind == CUE_MARK && (*cue)->mark->stop;
  if (step->kind != DO_STATEMENT)
    return stops && step->kind != DO_IF && step->kind != DO_CALL && step->kind != DO_LAUNCH;
  IrStmtKind kind = step->stmt->kind;
  return stops && kind != IR_SET && kind != IR_STORE && kind != IR_VECTOR && !ir_is_probe(step->stmt);
}

static void select_step(Selector *selector, const TaskStep *step) {
  const IrStmt *stmt = step->kind == DO_LAUNCH ? step->launch->transfer : step->stmt;
  selector->at = step->at;
  selector->copies = step->kind <= DO_LAUNCH && stmt->copies;
  if (step->kind <= DO_LAUNCH) selector->thread = stmt->thread;
  cues_translate(selector->backend, &selector->cues, step->cues);
  if (selector->backend->program->keeps_all && needs_filler(step))
    add_command(selector, OP_NOP, (Arg){0}, (Arg){0});
  switch (step->kind) {
  case DO_STATEMENT: select_statement(selector, step->stmt); break;
  case DO_IF: select_if(selector, step); break;
  case DO_LOOP: select_loop(selector, step); break;
  case DO_CALL: select_call(selector, step); break;
  case DO_LAUNCH: select_vector(selector, step->launch->transfer, step->launch); break;
  case DO_WAIT: command_number(selector, OP_WAIT, step->microthreads)->forever = step->stmt->forever; break;
  case DO_YIELD: select_yield(selector, step->task); break;
  case DO_BIND: select_bind(selector, step->task); break;
  case DO_ACTIVATE: command_task(selector, OP_ACTVT, step->task, (Arg){0}); break;
  case DO_EXPECT: command_task(selector, OP_EXPECT, step->task, arg_immediate(step->task->arrivals)); break;
  case DO_ARRIVE: command_task(selector, OP_ARRIVE, step->task, (Arg){0}); break;
  case DO_BLOCK: command_number(selector, OP_BLK, (uint32_t)step->id); break;
  case DO_UNBLOCK: command_number(selector, OP_UBLK, (uint32_t)step->id); break;
  case DO_TAKE_WAVELET: take_wavelet(selector, step->handler); break;
  case DO_WAKE: select_wake(selector); break;
  case DO_HOLD:
  case DO_RELEASE: select_hold(selector, step); break;
  }
}

void select_steps(Selector *selector, const TaskSteps *steps) {
  for (size_t i = 0; i < steps->list.count && selector->backend->instructions <= MAX_INSTRUCTIONS; i++)
    select_step(selector, steps->list.items[i]);
  selector->at = steps->end;
  selector->copies = false;
}

bool select_instructions(const TaskProgram *tasks, Backend *backend) {
  IrProgram *program = tasks->program;
  Arena *arena = program->arena;
  *backend = (Backend){.program = program, .arena = arena, .frames = tasks->frames};
  Selection shared = {
      .backend = backend,
      .tasks = tasks,
      .routines = ARENA_ARRAY(arena, SelectedRoutine, tasks->routines.count),
      .entries = ARENA_ARRAY(arena, Block *, tasks->tasks.count),
      .users = ARENA_ARRAY(arena, Routine *, program->temps.count),
      .channel_states = ARENA_ARRAY(arena, IrObject *, program->channels.count),
  };
  if (tasks->teardown) select_routine(&shared, tasks->teardown, NULL);
  select_routine(&shared, tasks->main, NULL);
  if (backend->instructions <= MAX_INSTRUCTIONS && !tasks->cut_short) return true;
  report_out_of_memory(backend, lay_out_data(backend, false), 2 * backend->instructions, true);
  return false;
}
