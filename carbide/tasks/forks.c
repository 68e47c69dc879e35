// Cutting at transfers, at `parallel` and at spawned threads.
//
// Ending a task costs cycles and loses the registers, so a thread only yields if the core is contended. A
// threaded transfer then becomes bind, launch, yield. Any other holds the core until it is done. The hardware
// has no `wait`, so under `vendor` the core always counts as contended. A transfer that gives way only to the
// background blocks every other task until it ends.
//
// Each arm of a `parallel` runs in the cheapest way that it can (ArmKind). In
//
//   parallel { tx[] <- a;  b <- rx[];  n <- n + 1;  { q[] <- 1; q[] <- 2; } }
//
// the first two arms are launched on microthreads, and the third runs at once, as it never waits. The fourth
// waits twice, so it needs a thread. The thread that meets the `parallel` has nothing else to do, and
// inherits the last such arm; any other becomes a routine, which is activated. The join is where the code
// goes on when all arms have ended. With a contended core it is a task that counts their arrivals, and
// otherwise a DO_WAIT.
#include "tasks/cutter.h"

static int borrow_id(Cutter *cutter, Location at) {
  return TASK_FIRST_FREE + pool_borrow(cutter, POOL_TASKS, at);
}

// Makes and binds the task that a later yield leads to.
static Task *bind_continuation(Cutter *cutter, TaskEvent event) {
  Task *task = add_task(cutter, event, borrow_id(cutter, cutter->at));
  add_task_step(cutter, DO_BIND)->task = task;
  return task;
}

// Returns the microthread.
static int launch(Cutter *cutter, const IrStmt *transfer, Task *signals) {
  Cutting *shared = cutter->shared;
  Launch *launch = ARENA_NEW(shared->arena, Launch);
  *launch = (Launch){transfer, pool_borrow(cutter, POOL_MICROTHREADS, transfer->at), signals};
  VEC_PUSH(shared->arena, shared->tasks->launches, launch);
  cutter->at = transfer->at;
  add_task_step(cutter, DO_LAUNCH)->launch = launch;
  return launch->microthread;
}

void cut_vector(Cutter *cutter, const IrStmt *stmt) {
  if (!cutter->contended || !ir_is_threaded_transfer(stmt)) {
    add_task_step(cutter, DO_STATEMENT)->stmt = stmt;
    return;
  }
  Task *continuation = bind_continuation(cutter, ON_TRANSFER_END);
  launch(cutter, stmt, continuation);
  bool holds = stmt->threaded == THREADED_FOR_BACKGROUND && cutter->shared->must_hold;
  if (holds) add_task_step(cutter, DO_HOLD)->task = continuation;
  add_task_step(cutter, DO_YIELD)->task = continuation;
  if (holds) add_task_step(cutter, DO_RELEASE);
}

// Runs an arm up to its last statement, and leaves that to a microthread, which is returned.
static int launch_last(Cutter *cutter, const IrBlock *arm, Task *join) {
  cut_statements(cutter, arm->items, arm->count - 1);
  const IrStmt *transfer = arm->items[arm->count - 1];
  int microthread = launch(cutter, transfer, join);
  cue_step(cutter, transfer, cutter->steps->list.count - 1);
  return microthread;
}

// Runs an arm that waits, and tells `join`, if any, of its end.
static void cut_thread(Cutter *cutter, const IrBlock *arm, Task *join) {
  if (join && ends_alone(cutter->shared, arm->items[arm->count - 1])) {
    launch_last(cutter, arm, join);
    return;
  }
  cut_block(cutter, arm);
  if (join) add_task_step(cutter, DO_ARRIVE)->task = join;
}

// Makes a routine of an arm, and activates it.
static void start_thread(Cutter *parent, const IrBlock *arm, Task *join) {
  IrFunction *function = parent->routine->function;
  const char *name = arena_printf(parent->shared->arena, "%s_thread", function->name);
  Cutter thread = begin_routine(parent, ROUTINE_THREAD, function, name, arm->items[0]->at);
  Task *first = thread.routine->first = add_task(&thread, ON_FORK, borrow_id(parent, thread.at));
  thread.routine->after = join;
  thread.contended = true;
  cut_thread(&thread, arm, join);
  finish_routine(&thread);
  add_task_step(parent, DO_BIND)->task = first;
  add_task_step(parent, DO_ACTIVATE)->task = first;
}

// A `parallel` while it is being cut.
typedef struct Fork {
  const IrStmt *stmt;
  ArmKind *kinds;
  uint32_t counts[ARM_THREAD + 1];
  const IrBlock *inherited;
  Task *join;            // NULL if the core is held
  uint32_t microthreads; // the mask to wait for
} Fork;

// Lone sends start first, as neighbours wait for them; then lone receives; then arms with work to do first.
typedef enum Urgency { URGENCY_SEND, URGENCY_RECEIVE, URGENCY_LATER, URGENCY_COUNT } Urgency;

static Urgency urgency_of(const IrBlock *arm) {
  if (arm->count > 1) return URGENCY_LATER;
  return arm->items[0]->vector->operands[SLOT_D].kind == IR_CHANNEL ? URGENCY_SEND : URGENCY_RECEIVE;
}

static void start_transfers(Cutter *cutter, Fork *fork, Urgency urgency) {
  for (size_t i = 0; i < fork->stmt->arms.count; i++) {
    const IrBlock *arm = &fork->stmt->arms.items[i];
    if (fork->kinds[i] != ARM_TRANSFER || urgency_of(arm) != urgency) continue;
    int microthread = launch_last(cutter, arm, fork->join);
    if (microthread < MICROTHREAD_COUNT) fork->microthreads |= 1U << microthread;
    pools_keep(cutter->shared);
  }
}

static void start_arms(Cutter *cutter, const Fork *fork, ArmKind kind) {
  for (size_t i = 0; i < fork->stmt->arms.count; i++) {
    const IrBlock *arm = &fork->stmt->arms.items[i];
    if (fork->kinds[i] != kind || arm == fork->inherited) continue;
    cutter->at = fork->stmt->at;
    if (kind == ARM_THREAD)
      start_thread(cutter, arm, fork->join);
    else
      cut_block(cutter, arm);
    pools_keep(cutter->shared);
  }
}

static void open_join(Cutter *cutter, Fork *fork) {
  uint32_t waiting = fork->counts[ARM_TRANSFER] + fork->counts[ARM_THREAD];
  cutter->contended |= fork->counts[ARM_THREAD] > 1;
  // The inherited arm runs last, so by itself it needs no join.
  if (!cutter->contended || waiting == (fork->inherited ? 1U : 0U)) return;
  fork->join = bind_continuation(cutter, ON_JOIN);
  fork->join->arrivals = waiting;
  add_task_step(cutter, DO_EXPECT)->task = fork->join;
  pools_keep(cutter->shared);
}

static void close_join(Cutter *cutter, const Fork *fork) {
  cutter->at = fork->stmt->at;
  if (fork->join) {
    add_task_step(cutter, DO_YIELD)->task = fork->join;
  } else if (fork->microthreads) {
    TaskStep *wait = add_task_step(cutter, DO_WAIT);
    wait->stmt = fork->stmt;
    wait->microthreads = fork->microthreads;
  }
}

void cut_parallel(Cutter *cutter, const IrStmt *stmt) {
  Cutting *shared = cutter->shared;
  if (stmt->arms.count == 1) {
    cut_block(cutter, &stmt->arms.items[0]);
    return;
  }
  Fork fork = {.stmt = stmt,
               .kinds = ARENA_ARRAY(shared->arena, ArmKind, stmt->arms.count),
               .inherited = inherited_arm(shared, stmt)};
  for (size_t i = 0; i < stmt->arms.count; i++) {
    fork.kinds[i] = arm_kind(shared, &stmt->arms.items[i]);
    fork.counts[fork.kinds[i]]++;
  }
  Cutter outer = *cutter;
  if (!cutter->outer_parallel.source) cutter->outer_parallel = stmt->at;
  PoolMark mark = pools_open(shared);
  open_join(cutter, &fork);
  for (Urgency urgency = 0; urgency < URGENCY_COUNT; urgency++) start_transfers(cutter, &fork, urgency);
  start_arms(cutter, &fork, ARM_THREAD);
  start_arms(cutter, &fork, ARM_COMPUTE);
  if (fork.inherited) cut_thread(cutter, fork.inherited, fork.join);
  close_join(cutter, &fork);
  pools_close(shared, mark);
  cutter->contended = outer.contended;
  cutter->outer_parallel = outer.outer_parallel;
}

void cut_spawn(Cutter *cutter, const IrStmt *stmt) {
  if (stmt->body.count == 0) return;
  bool is_transfer = arm_kind(cutter->shared, &stmt->body) == ARM_TRANSFER,
       in_background = cutter->in_background;
  // A DO_HOLD tells the background's tasks from the others by their IDs.
  PoolMark mark = pools_open_lasting(cutter, !is_transfer && cutter->shared->must_hold);
  cutter->in_background = true;
  if (is_transfer)
    launch_last(cutter, &stmt->body, NULL);
  else
    start_thread(cutter, &stmt->body, NULL);
  cutter->in_background = in_background;
  pools_close_lasting(cutter->shared, mark);
}
