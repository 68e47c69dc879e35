// Threads as tasks. A thread that must wait starts a microthread, binds a task ID to the rest of its code,
// and ends its task; the microthread activates that ID. `parallel`, spawning and dispatch all build on this.
// Where no other task could need the core, a thread holds on to it instead, and keeps its registers.
#include "backend/select/select.h"

// A guess at how many messages a handler serves.
enum { HANDLER_WEIGHT = 100 };

static const Launch on_main_thread = {.microthread = MAIN_THREAD};

static void command_task(Selector *selector, Opcode opcode, Block *entry) {
  add_command(selector, opcode, arg_block(ARG_TASK, entry), (Arg){0});
}

static void command_number(Selector *selector, Opcode opcode, uint32_t number) {
  add_command(selector, opcode, arg_immediate(number), (Arg){0});
}

static void bind(Selector *selector, Block *entry) {
  add_command(selector, OP_BIND, arg_block(ARG_TASK, entry), arg_block(ARG_LABEL, entry));
}

static int borrow_task(Selector *selector, Location at) {
  return TASK_FIRST_FREE + pool_borrow(selector, POOL_TASKS, at);
}

static Block *bind_continuation(Selector *selector) {
  Block *entry = new_entry(selector, borrow_task(selector, selector->at));
  bind(selector, entry);
  return entry;
}

static void yield_to(Selector *selector, Block *continuation) {
  end_block(selector, END_YIELD, continuation, NULL, continuation);
}

void select_transfer(Selector *selector, const IrStmt *stmt) {
  if (!selector->contended || !is_threaded_transfer(stmt)) {
    select_vector(selector, stmt, on_main_thread);
    return;
  }
  Block *continuation = bind_continuation(selector);
  select_vector(selector, stmt,
                (Launch){pool_borrow(selector, POOL_MICROTHREADS, stmt->at), DONE_ACTIVATE, continuation});
  yield_to(selector, continuation);
}

// Runs an arm up to its last statement, and leaves that to a microthread, which is returned.
static int launch_last(Selector *selector, const IrBlock *arm, Block *join) {
  const IrStmt *last = arm->items[arm->count - 1];
  select_statements(selector, arm->items, arm->count - 1);
  int microthread = pool_borrow(selector, POOL_MICROTHREADS, last->at);
  select_vector(selector, last, (Launch){microthread, join ? DONE_ARRIVE : DONE_NOTHING, join});
  return microthread;
}

// Runs an arm that waits, and tells `join`, if any, of its end.
static void select_thread(Selector *selector, const IrBlock *arm, Block *join) {
  if (join && is_threaded_transfer(arm->items[arm->count - 1])) {
    launch_last(selector, arm, join);
    return;
  }
  select_block(selector, arm);
  if (join) command_task(selector, OP_ARRIVE, join);
}

// Makes a routine of an arm, and activates it.
static void start_thread(Selector *parent, const IrBlock *arm, Block *join) {
  const char *name = arena_printf(parent->backend->arena, "%s_thread", parent->routine->function->name);
  Selector thread = open_routine(parent, parent->routine->function, name, arm->items[0]->at);
  Block *entry = thread.block;
  entry->entry->task = borrow_task(parent, thread.at);
  thread.contended = true;
  thread.routine->is_thread = true;
  thread.routine->weight = parent->weight;
  select_thread(&thread, arm, join);
  close_routine(&thread, END_EXIT, NULL);
  bind(parent, entry);
  command_task(parent, OP_ACTVT, entry);
}

// A `parallel` while it is being selected.
typedef struct Fork {
  const IrStmt *stmt;
  ArmKind *kinds;
  uint32_t counts[ARM_THREAD + 1];
  const IrBlock *inherited;
  Block *join;           // NULL if the core is held
  uint32_t microthreads; // the mask to wait for
} Fork;

// Lone sends start first, as neighbours wait for them; then lone receives; then arms with work to do first.
typedef enum Urgency { URGENCY_SEND, URGENCY_RECEIVE, URGENCY_LATER, URGENCY_COUNT } Urgency;

static Urgency urgency_of(const IrBlock *arm) {
  if (arm->count > 1) return URGENCY_LATER;
  return arm->items[0]->vector->operands[SLOT_D].kind == IR_CHANNEL ? URGENCY_SEND : URGENCY_RECEIVE;
}

static void start_transfers(Selector *selector, Fork *fork, Urgency urgency) {
  for (size_t i = 0; i < fork->stmt->arms.count; i++) {
    const IrBlock *arm = &fork->stmt->arms.items[i];
    if (fork->kinds[i] != ARM_TRANSFER || urgency_of(arm) != urgency) continue;
    int microthread = launch_last(selector, arm, fork->join);
    if (microthread < MICROTHREAD_COUNT) fork->microthreads |= 1U << microthread;
    pools_keep(selector->shared);
  }
}

static void start_arms(Selector *selector, const Fork *fork, ArmKind kind) {
  for (size_t i = 0; i < fork->stmt->arms.count; i++) {
    const IrBlock *arm = &fork->stmt->arms.items[i];
    if (fork->kinds[i] != kind || arm == fork->inherited) continue;
    selector->at = fork->stmt->at;
    if (kind == ARM_THREAD)
      start_thread(selector, arm, fork->join);
    else
      select_block(selector, arm);
    pools_keep(selector->shared);
  }
}

static void open_join(Selector *selector, Fork *fork) {
  uint32_t waiting = fork->counts[ARM_TRANSFER] + fork->counts[ARM_THREAD];
  selector->contended |= fork->counts[ARM_THREAD] > 1;
  // The inherited arm runs last, so by itself it needs no join.
  if (!selector->contended || waiting == (fork->inherited ? 1U : 0U)) return;
  fork->join = bind_continuation(selector);
  add_command(selector, OP_EXPECT, arg_block(ARG_TASK, fork->join), arg_immediate(waiting));
  pools_keep(selector->shared);
}

static void close_join(Selector *selector, const Fork *fork) {
  selector->at = fork->stmt->at;
  if (fork->join)
    yield_to(selector, fork->join);
  else if (fork->microthreads)
    add_command(selector, OP_WAIT, arg_immediate(fork->microthreads), (Arg){0})->forever =
        fork->stmt->forever;
}

void select_parallel(Selector *selector, const IrStmt *stmt) {
  Selection *shared = selector->shared;
  if (stmt->arms.count == 1) {
    select_block(selector, &stmt->arms.items[0]);
    return;
  }
  Fork fork = {.stmt = stmt,
               .kinds = ARENA_ARRAY(selector->backend->arena, ArmKind, stmt->arms.count),
               .inherited = inherited_arm(shared, stmt)};
  for (size_t i = 0; i < stmt->arms.count; i++) {
    fork.kinds[i] = arm_kind(shared, &stmt->arms.items[i]);
    fork.counts[fork.kinds[i]]++;
  }
  Selector outer = *selector;
  if (!selector->outer_parallel.source) selector->outer_parallel = stmt->at;
  PoolMark mark = pools_open(shared);
  open_join(selector, &fork);
  for (Urgency urgency = 0; urgency < URGENCY_COUNT; urgency++) start_transfers(selector, &fork, urgency);
  start_arms(selector, &fork, ARM_THREAD);
  start_arms(selector, &fork, ARM_COMPUTE);
  if (fork.inherited) select_thread(selector, fork.inherited, fork.join);
  close_join(selector, &fork);
  pools_close(shared, mark);
  selector->contended = outer.contended;
  selector->outer_parallel = outer.outer_parallel;
}

void select_spawn(Selector *selector, const IrStmt *stmt) {
  if (stmt->body.count == 0) return;
  PoolMark mark = pools_open_lasting(selector);
  if (arm_kind(selector->shared, &stmt->body) == ARM_TRANSFER)
    launch_last(selector, &stmt->body, NULL);
  else
    start_thread(selector, &stmt->body, NULL);
  pools_close_lasting(selector->shared, mark);
}

// ---- Handlers

static void take_wavelet(Selector *selector, const IrHandler *handler) {
  const IrTemp *wavelet = handler->wavelet, *index = handler->index;
  Arg index_source = index ? index_register(selector) : (Arg){0};
  if (wavelet) {
    Arg source = fixed_register(selector, wavelet->type, WAVELET_REGISTER);
    source.reg->name = wavelet->name;
    add_move(selector, wavelet->type, temp_arg(selector, wavelet), source);
  }
  if (index) add_move(selector, index->type, temp_arg(selector, index), index_source);
}

// Where a socket has several dispatches, the named handlers of one are blocked unless it is armed.
static bool guards_named_handlers(const Selector *selector, const IrStmt *stmt) {
  return selector->shared->dispatches[stmt->channel->input_queue] > 1;
}

static void command_named_handlers(Selector *selector, const IrStmt *stmt, Opcode opcode) {
  if (!guards_named_handlers(selector, stmt)) return;
  VEC_EACH (handler, stmt->dispatch->handlers) {
    if (handler->task >= TASK_FIRST_NAMED) command_number(selector, opcode, (uint32_t)handler->task);
  }
}

// Blocking the queue's task holds back the next message. Without `after`, the dispatch is armed for ever.
static Block *select_handler(const Selector *parent, const IrStmt *stmt, const IrHandler *handler,
                             Block *after) {
  const char *name = arena_printf(parent->backend->arena, "%s_%s", stmt->dispatch->name, handler->name);
  Selector context = *parent;
  context.handler = handler->name;
  context.repeats |= !after;
  Selector selector = open_routine(&context, handler->function, name, stmt->at);
  Block *entry = selector.block;
  bool named = handler->task >= TASK_FIRST_NAMED;
  entry->entry->task = handler->task;
  entry->entry->status = !named || guards_named_handlers(parent, stmt) ? STATUS_BLOCK : STATUS_IDLE;
  selector.routine->weight = after ? parent->weight : HANDLER_WEIGHT;
  selector.at = handler->at;

  uint32_t queue = (uint32_t)stmt->channel->input_queue;
  bool holds_back = named || after || function_effects(parent->shared, handler->function).waits;
  if (holds_back) command_number(&selector, OP_BLK, queue);
  if (after) command_named_handlers(&selector, stmt, OP_BLK);
  take_wavelet(&selector, handler);
  select_body(&selector, handler->function);
  selector.at = handler->at;
  if (holds_back && !after) command_number(&selector, OP_UBLK, queue);
  close_routine(&selector, after ? END_LEAVE : END_EXIT, after);
  return entry;
}

// An earlier dispatch's `wavelet` handler would take plain data, and go on where that dispatch did. If this
// one has none, such data is a mistake, which the handler bound here reports.
static void refuse_plain_data(Selector *selector, const IrStmt *stmt) {
  int queue = stmt->channel->input_queue;
  if (!selector->shared->has_wavelet_handler[queue]) return;
  VEC_EACH (handler, stmt->dispatch->handlers) {
    if (handler->task == queue) return;
  }
  IrProgram *program = selector->backend->program;
  IrBlock body = {0};
  IrStmt *check = ir_add(program, &body, IR_ASSERT, stmt->at);
  check->text = "a dispatch that is sent plain data has a `wavelet` handler";
  VEC_PUSH(program->arena, check->args, ir_const(program, TYPE_I16, 0));
  Selector refusal = open_routine(selector, selector->routine->function, "unexpected_wavelet", stmt->at);
  refusal.block->entry->task = queue;
  refusal.block->entry->status = STATUS_BLOCK;
  select_block(&refusal, &body);
  close_routine(&refusal, END_EXIT, NULL);
  bind(selector, refusal.block);
}

void select_dispatch(Selector *selector, const IrStmt *stmt) {
  bool forever = stmt->dispatch->forever;
  Block *after = forever ? NULL : new_entry(selector, NO_INDEX);
  PoolMark mark = forever ? pools_open_lasting(selector) : pools_open(selector->shared);
  // Handlers of one dispatch never run side by side, so they share their numbers.
  VEC_EACH (handler, stmt->dispatch->handlers) bind(selector, select_handler(selector, stmt, handler, after));
  refuse_plain_data(selector, stmt);
  command_named_handlers(selector, stmt, OP_UBLK);
  command_number(selector, OP_UBLK, (uint32_t)stmt->channel->input_queue);
  if (forever) {
    pools_close_lasting(selector->shared, mark);
  } else {
    pools_close(selector->shared, mark);
    yield_to(selector, after);
  }
}

// ---- The program

static void select_teardown(const Selector *root, IrFunction *function) {
  PoolMark mark = pools_open_lasting(root);
  Selector context = *root;
  context.handler = "teardown";
  Selector selector = open_routine(&context, function, context.handler, function->at);
  selector.block->entry->task = TASK_TEARDOWN;
  selector.routine->weight = 1;
  bool waits = function_effects(root->shared, function).waits;
  if (waits) command_number(&selector, OP_BLK, TASK_TEARDOWN);
  select_body(&selector, function);
  if (waits) command_number(&selector, OP_UBLK, TASK_TEARDOWN);
  close_routine(&selector, END_EXIT, NULL);
  pools_close_lasting(root->shared, mark);
}

bool select_program(Backend *backend) {
  IrProgram *program = backend->program;
  Selection shared = {
      .backend = backend,
      .functions = ARENA_ARRAY(backend->arena, FunctionFacts, program->functions.count),
      .temps = ARENA_ARRAY(backend->arena, TempFacts, program->temps.count),
      .channel_states = ARENA_ARRAY(backend->arena, IrObject *, program->channels.count),
      .pools = {[POOL_MICROTHREADS] = {.limit = MICROTHREAD_COUNT},
                [POOL_TASKS] = {.limit = TASK_LAST_FREE - TASK_FIRST_FREE + 1}},
  };
  backend->frames = ARENA_ARRAY(backend->arena, FrameKind, program->functions.count);
  postpone_cell_loads(program);
  survey_program(&shared);
  Selector root = {.shared = &shared, .backend = backend, .contended = shared.has_rivals};
  if (program->teardown) select_teardown(&root, program->teardown);

  Selector selector = open_routine(&root, program->main, "main", program->main->at);
  selector.block->entry->task = TASK_MAIN;
  selector.block->entry->status = STATUS_ACTIVE;
  selector.routine->on_main_thread = true;
  selector.routine->weight = 1;
  select_body(&selector, program->main);
  close_routine(&selector, END_EXIT, NULL);
  return pools_check(&shared);
}
