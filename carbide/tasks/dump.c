// Prints the task form, for `dump=`: the tasks, the transfers that are left running, and then the code.
#include "ir/names.h"
#include "ir/visit.h"
#include "tasks/tasks.h"

typedef struct TaskPrinter {
  Text *out;
  UniqueNames names;
  const char **task_names, **routine_names; // by index
} TaskPrinter;

static const char *name_of(const TaskPrinter *printer, const Task *task) {
  return printer->task_names[task->index];
}

static void introduce_task(TaskPrinter *printer, const Task *task, const char *name) {
  Text *out = printer->out;
  printer->task_names[task->index] = name;
  text_printf(out, "task %s ", name);
  if (task->id != NO_INDEX) text_printf(out, "(ID %d) ", task->id);
  text_add(out, "starts ");
  switch (task->event) {
  case ON_POWER: text_add(out, "at power-on"); break;
  case ON_FORK: text_add(out, "when it is activated"); break;
  case ON_TRANSFER_END: text_add(out, "when a transfer ends"); break;
  case ON_JOIN: text_printf(out, "at arrival %u", task->arrivals); break;
  case ON_MESSAGE: text_printf(out, "on a message from <%s>", task->socket->name); break;
  case ON_HANDLER_END: text_printf(out, "when a handler for <%s> ends", task->socket->name); break;
  case ON_TEARDOWN: text_add(out, "on teardown"); break;
  case ON_WAKE: text_add(out, "when it is woken"); break;
  }
  text_printf(out, "  // line %d\n", location_line(task->at));
}

// In the order of the code, which gives the tasks the names that they will have in the listing.
static void introduce_continuations(TaskPrinter *printer, const TaskSteps *steps) {
  VEC_EACH (each, steps->list) {
    const TaskStep *step = *each;
    if (step->kind == DO_YIELD)
      introduce_task(printer, step->task, unique_name(&printer->names, step->task->routine->name));
    introduce_continuations(printer, &step->body);
    introduce_continuations(printer, &step->otherwise);
  }
}

static void introduce_routine(TaskPrinter *printer, const TaskRoutine *routine) {
  const char *name = printer->routine_names[routine->index] = unique_name(&printer->names, routine->name);
  if (routine->first) introduce_task(printer, routine->first, name);
  introduce_continuations(printer, &routine->steps);
}

static void introduce_launch(const TaskPrinter *printer, const Launch *launch) {
  Text *out = printer->out;
  text_printf(out, "microthread %d runs", launch->microthread);
  for (int slot = SLOT_D; slot < SLOT_S; slot++) {
    const IrOperand *operand = &launch->transfer->vector->operands[slot];
    if (operand->kind == IR_CHANNEL)
      text_printf(out, " %s <%s>", slot == SLOT_D ? "to" : "from", operand->channel->name);
  }
  if (launch->signals)
    text_printf(out, ", then %s %s", launch->signals->event == ON_JOIN ? "arrives at" : "starts",
                name_of(printer, launch->signals));
  if (launch->transfer->vector->endless) text_add(out, " without end");
  text_printf(out, "  // line %d\n", location_line(launch->transfer->at));
}

static void print_wait(Text *out, uint32_t microthreads) {
  const char *before = "wait for microthread ";
  for (int microthread = 0; microthread < MICROTHREAD_COUNT; microthread++) {
    if (!(microthreads >> microthread & 1)) continue;
    text_printf(out, "%s%d", before, microthread);
    before = ", ";
  }
  text_add(out, "\n");
}

// A function may have several routines, so the routine is named in its place.
static void print_call(const TaskPrinter *printer, const TaskStep *step) {
  IrStmt call = *step->stmt;
  call.function = NULL;
  text_printf(printer->out, "to %s: ", printer->routine_names[step->callee->index]);
  ir_dump_statement(&call, printer->out);
}

static void print_step(const TaskPrinter *printer, const TaskStep *step) {
  Text *out = printer->out;
  const char *task = step->task ? name_of(printer, step->task) : "";
  switch (step->kind) {
  case DO_STATEMENT:
  case DO_IF:
  case DO_LOOP: ir_dump_statement(step->stmt, out); break;
  case DO_CALL: print_call(printer, step); break;
  case DO_LAUNCH:
    text_printf(out, "on microthread %d: ", step->launch->microthread);
    ir_dump_statement(step->launch->transfer, out);
    break;
  case DO_WAIT: print_wait(out, step->microthreads); break;
  case DO_YIELD: text_printf(out, "yield\ntask %s:\n", task); break;
  case DO_BIND: text_printf(out, "bind %s\n", task); break;
  case DO_ACTIVATE: text_printf(out, "activate %s\n", task); break;
  case DO_EXPECT: text_printf(out, "expect arrivals at %s\n", task); break;
  case DO_ARRIVE: text_printf(out, "arrive at %s\n", task); break;
  case DO_BLOCK: text_printf(out, "block ID %d\n", step->id); break;
  case DO_UNBLOCK: text_printf(out, "unblock ID %d\n", step->id); break;
  case DO_TAKE_WAVELET: text_add(out, "take the wavelet\n"); break;
  case DO_WAKE: text_add(out, "wake the sleepers\n"); break;
  case DO_HOLD: text_printf(out, "hold all but %s and the background\n", task); break;
  case DO_RELEASE: text_add(out, "release them\n"); break;
  }
}

static void print_steps(const TaskPrinter *printer, const TaskSteps *steps, int indent) {
  VEC_EACH (each, steps->list) {
    const TaskStep *step = *each;
    text_printf(printer->out, "%*s", indent, "");
    print_step(printer, step);
    print_steps(printer, &step->body, indent + 2);
    if (step->otherwise.list.count) text_printf(printer->out, "%*selse\n", indent, "");
    print_steps(printer, &step->otherwise, indent + 2);
  }
}

static void print_routine(const TaskPrinter *printer, const TaskRoutine *routine) {
  text_printf(printer->out, "\n%s %s:\n", routine->first ? "task" : "function",
              printer->routine_names[routine->index]);
  print_steps(printer, &routine->steps, 2);
  print_steps(printer, &routine->closing, 2);
  if (routine->kind == ROUTINE_HANDLER && routine->after)
    text_printf(printer->out, "  go on in %s\n", name_of(printer, routine->after));
}

void tasks_dump(const TaskProgram *tasks, Text *out) {
  Arena *arena = tasks->program->arena;
  size_t count = tasks->routines.count;
  TaskPrinter printer = {.out = out,
                         .names.arena = arena,
                         .task_names = ARENA_ARRAY(arena, const char *, tasks->tasks.count),
                         .routine_names = ARENA_ARRAY(arena, const char *, count)};
  for (size_t i = 0; i < count; i++)
    introduce_routine(&printer, tasks->routines.items[listed_routine(i, count)]);
  VEC_EACH (launch, tasks->launches) introduce_launch(&printer, *launch);
  for (size_t i = 0; i < count; i++) print_routine(&printer, tasks->routines.items[listed_routine(i, count)]);
}
