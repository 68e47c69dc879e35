// Cutting at dispatches, and the teardown handler.
//
// The machine starts a handler's task itself. A plain wavelet starts the task whose ID is the number of its
// input queue, and a control wavelet starts the task that it names, a named handler. While the queue's ID is
// blocked, neither kind is delivered. So a dispatch is armed by binding its handlers and unblocking its
// queue, and a handler that may wait blocks the queue while it runs, which holds back the next message.
//
// A `forever` dispatch stays armed, and its thread goes on. Any other yields, and the handler that runs
// leaves the queue blocked and jumps to the task after the dispatch.
#include "tasks/cutter.h"

// Where a socket has several dispatches, the named handlers of one are blocked unless it is armed.
static bool guards_named_handlers(const Cutter *cutter, const IrStmt *stmt) {
  return cutter->shared->dispatches[stmt->channel->input_queue] > 1;
}

static void switch_named_handlers(Cutter *cutter, const IrStmt *stmt, TaskStepKind kind) {
  if (!guards_named_handlers(cutter, stmt)) return;
  VEC_EACH (handler, stmt->dispatch->handlers) {
    if (handler->task >= TASK_FIRST_NAMED) add_task_step(cutter, kind)->id = handler->task;
  }
}

static void start_on_message(Cutter *cutter, const IrStmt *stmt, int id) {
  Task *task = cutter->routine->first = add_task(cutter, ON_MESSAGE, id);
  task->socket = stmt->channel;
  if (id < TASK_FIRST_NAMED || guards_named_handlers(cutter, stmt)) task->status = STATUS_BLOCK;
}

// Without `after`, the dispatch is armed for ever.
static void bind_handler(Cutter *parent, const IrStmt *stmt, const IrHandler *handler, Task *after) {
  const char *name = arena_printf(parent->shared->arena, "%s_%s", stmt->dispatch->name, handler->name);
  Cutter cutter = begin_routine(parent, ROUTINE_HANDLER, handler->function, name, stmt->at);
  cutter.routine->handler = handler->name;
  cutter.routine->after = after;
  cutter.repeats |= !after;
  start_on_message(&cutter, stmt, handler->task);
  if (after && !stmt->forever) cutter.routine->first->waits = WAITS_FOR_MESSAGE;
  cutter.at = handler->at;

  int queue = stmt->channel->input_queue;
  bool holds_back =
      handler->task >= TASK_FIRST_NAMED || after || function_effects(parent->shared, handler->function).waits;
  if (holds_back) add_task_step(&cutter, DO_BLOCK)->id = queue;
  if (after) switch_named_handlers(&cutter, stmt, DO_BLOCK);
  if (handler->wavelet || handler->index) add_task_step(&cutter, DO_TAKE_WAVELET)->handler = handler;
  cut_block(&cutter, &handler->function->body);
  begin_closing(&cutter);
  cutter.at = handler->at;
  if (holds_back && !after) add_task_step(&cutter, DO_UNBLOCK)->id = queue;
  add_task_step(parent, DO_BIND)->task = finish_routine(&cutter)->first;
}

// An earlier dispatch's `wavelet` handler would take plain data, and go on where that dispatch did. If this
// one has none, such data is a mistake, which the handler bound here reports.
static void refuse_plain_data(Cutter *parent, const IrStmt *stmt) {
  int queue = stmt->channel->input_queue;
  if (!parent->shared->has_wavelet_handler[queue]) return;
  VEC_EACH (handler, stmt->dispatch->handlers) {
    if (handler->task == queue) return;
  }
  IrProgram *program = parent->shared->tasks->program;
  IrBlock body = {0};
  IrStmt *check = ir_add(program, &body, IR_ASSERT, stmt->at);
  check->text = "a dispatch that is sent plain data has a `wavelet` handler";
  VEC_PUSH(program->arena, check->args, ir_const(program, TYPE_I16, 0));
  Cutter cutter =
      begin_routine(parent, ROUTINE_REFUSAL, parent->routine->function, "unexpected_wavelet", stmt->at);
  start_on_message(&cutter, stmt, queue);
  cut_block(&cutter, &body);
  add_task_step(parent, DO_BIND)->task = finish_routine(&cutter)->first;
}

void cut_dispatch(Cutter *cutter, const IrStmt *stmt) {
  Task *after = stmt->dispatch->forever ? NULL : add_task(cutter, ON_HANDLER_END, NO_INDEX);
  PoolMark mark = after ? pools_open(cutter->shared) : pools_open_lasting(cutter, false);
  // Handlers of one dispatch never run side by side, so they share their numbers.
  VEC_EACH (handler, stmt->dispatch->handlers) bind_handler(cutter, stmt, handler, after);
  refuse_plain_data(cutter, stmt);
  switch_named_handlers(cutter, stmt, DO_UNBLOCK);
  add_task_step(cutter, DO_UNBLOCK)->id = stmt->channel->input_queue;
  if (after) {
    pools_close(cutter->shared, mark);
    after->socket = stmt->channel;
    add_task_step(cutter, DO_YIELD)->task = after;
  } else {
    pools_close_lasting(cutter->shared, mark);
  }
}

TaskRoutine *cut_teardown(const Cutter *root, IrFunction *function) {
  PoolMark mark = pools_open_lasting(root, false);
  Cutter cutter = begin_routine(root, ROUTINE_TEARDOWN, function, "teardown", function->at);
  cutter.routine->handler = cutter.routine->name;
  cutter.routine->first = add_task(&cutter, ON_TEARDOWN, TASK_TEARDOWN);
  bool waits = function_effects(root->shared, function).waits;
  if (waits) add_task_step(&cutter, DO_BLOCK)->id = TASK_TEARDOWN;
  cut_block(&cutter, &function->body);
  begin_closing(&cutter);
  if (waits) add_task_step(&cutter, DO_UNBLOCK)->id = TASK_TEARDOWN;
  pools_close_lasting(root->shared, mark);
  return finish_routine(&cutter);
}
