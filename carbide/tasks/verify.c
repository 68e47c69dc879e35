// The verifier of the task form.
//
// Its main job is to show that no microthread or task ID is used for two things at once. It does not trust
// pools.c for that. It walks each routine's steps in order with the set of numbers that are held. A launch or
// a bind takes a number, which must be free, and the yield or the wait that follows gives it back. Routines
// are walked callees first, so a call or the start of a thread takes all the numbers that its routine uses.
#include "ir/visit.h"
#include "tasks/tasks.h"

// A bit for each free task ID, and above those one for each microthread.
typedef uint64_t NumberSet;
enum { FIRST_MICROTHREAD_BIT = TASK_LAST_FREE + 1 };

typedef struct NumberUse {
  NumberSet used;
  NumberSet lasting; // still held when the code has ended
} NumberUse;

typedef struct TaskRecord {
  bool bound, expected, placed;
  uint32_t signals;
  NumberSet frees; // what is given back when it starts
} TaskRecord;

typedef struct TaskVerifier {
  const TaskProgram *tasks;
  Flaw flaw;
  TaskRecord *records;            // by task index
  NumberUse *uses;                // by routine index
  bool *yields;                   // likewise, callees included
  const TaskRoutine **temp_users; // by temp ID: the last routine that used it
  const TaskRoutine *routine;
  NumberUse use;
  NumberSet held;
  NumberSet reused;      // taken more than once in the present loop
  NumberSet unsignalled; // launches that a DO_WAIT may await
  NumberUse handlers;    // of the dispatch that is being armed, which share their numbers
} TaskVerifier;

static bool require(TaskVerifier *verifier, bool holds, const char *rule) {
  return flaw_unless(&verifier->flaw, holds, rule);
}

// ---- Numbers

static void take(TaskVerifier *verifier, NumberUse use) {
  require(verifier, !(verifier->held & use.used), "a microthread or a task ID serves one thing at a time");
  verifier->held |= use.used;
  verifier->reused |= verifier->use.used & use.used;
  verifier->use.used |= use.used;
  verifier->use.lasting |= use.lasting;
}

// Without a task whose start gives them back, the numbers are held for ever.
static void take_until(TaskVerifier *verifier, NumberUse use, const Task *task) {
  if (task)
    verifier->records[task->index].frees |= use.used & ~use.lasting;
  else
    use.lasting = use.used;
  take(verifier, use);
}

static NumberSet id_of(TaskVerifier *verifier, const Task *task) {
  bool is_free = task->id >= TASK_FIRST_FREE && task->id <= TASK_LAST_FREE;
  return require(verifier, is_free, "a thread's task has one of the free IDs") ? (NumberSet)1 << task->id : 0;
}

static void signal_task(TaskVerifier *verifier, const Task *task, bool suits) {
  require(verifier, suits, "a task is signalled as its event says");
  verifier->records[task->index].signals++;
  // A thread is walked before the routine that starts it and binds its join.
  if (task == verifier->routine->after) return;
  const TaskRecord *record = &verifier->records[task->index];
  require(verifier, record->bound && (task->event != ON_JOIN || record->expected),
          "a task is bound, and a join has its count, before anything signals it");
}

// ---- Temps

// A thread is walked before its parent, so the parent finds the thread as the temp's last user.
static void use_temp(TaskVerifier *verifier, const IrTemp *temp) {
  const TaskRoutine **user = &verifier->temp_users[temp->id], *routine = verifier->routine;
  bool is_thread = *user && (*user)->kind == ROUTINE_THREAD && routine->kind != ROUTINE_THREAD;
  require(verifier, !is_thread || verifier->tasks->shared_temps[temp->id],
          "a temp that a thread shares with its parent is in memory");
  *user = routine;
}

static void use_expr(void *context, const IrExpr *expr) {
  if (expr->kind == EXPR_TEMP) use_temp(context, expr->temp);
}

static void use_temps(TaskVerifier *verifier, const IrStmt *stmt) {
  IrStmt copy = *stmt;
  if (ir_assigned_temp(stmt)) use_temp(verifier, ir_assigned_temp(stmt));
  ir_visit_exprs(&copy, use_expr, verifier);
}

// ---- Steps

static void verify_steps(TaskVerifier *verifier, const TaskSteps *steps);

static void verify_launch(TaskVerifier *verifier, const Launch *launch) {
  require(verifier, ir_is_threaded_transfer(launch->transfer), "only a threaded transfer is launched");
  if (!require(verifier, launch->microthread >= 0 && launch->microthread < MICROTHREAD_COUNT,
               "a launch has one of the machine's microthreads"))
    return;
  use_temps(verifier, launch->transfer);
  NumberUse use = {.used = (NumberSet)1 << (FIRST_MICROTHREAD_BIT + launch->microthread)};
  const Task *task = launch->signals;
  if (task) {
    signal_task(verifier, task, task->event == ON_TRANSFER_END || task->event == ON_JOIN);
    take_until(verifier, use, task);
  } else {
    verifier->unsignalled |= use.used;
    take(verifier, use);
  }
}

static void verify_wait(TaskVerifier *verifier, uint32_t microthreads) {
  NumberSet awaited = (NumberSet)microthreads << FIRST_MICROTHREAD_BIT;
  require(verifier, awaited && !(awaited & ~verifier->unsignalled), "a wait is for running microthreads");
  verifier->unsignalled &= ~awaited;
  verifier->held &= ~awaited;
}

static void verify_bind(TaskVerifier *verifier, const Task *task) {
  const TaskRoutine *routine = task->routine;
  verifier->records[task->index].bound = true;
  if (task != routine->first) {
    take_until(verifier, (NumberUse){.used = id_of(verifier, task)}, task);
    return;
  }
  if (!require(verifier, routine->index < verifier->routine->index, "a routine comes before what starts it"))
    return;
  NumberUse use = verifier->uses[routine->index];
  if (routine->kind == ROUTINE_THREAD) {
    use.used |= id_of(verifier, task);
    take_until(verifier, use, routine->after);
    return;
  }
  if (routine->after) verifier->records[routine->after->index].frees |= use.used & ~use.lasting;
  verifier->handlers.used |= use.used;
  verifier->handlers.lasting |= routine->after ? use.lasting : use.used;
}

static void verify_yield(TaskVerifier *verifier, const Task *task) {
  TaskRecord *record = &verifier->records[task->index];
  require(verifier, task->routine == verifier->routine && !record->placed, "a task starts at one place");
  require(verifier, record->bound || task->event == ON_HANDLER_END, "a task is bound before it is awaited");
  record->placed = true;
  verifier->held &= ~record->frees | verifier->use.lasting;
  verifier->yields[verifier->routine->index] = true;
}

static void verify_call(TaskVerifier *verifier, const TaskStep *step) {
  const TaskRoutine *callee = step->callee;
  bool fits = callee->kind == ROUTINE_FUNCTION && callee->function == step->stmt->function;
  if (!require(verifier, fits && callee->index < verifier->routine->index,
               "a call is of an earlier routine of its function"))
    return;
  NumberUse use = verifier->uses[callee->index];
  take(verifier, use);
  verifier->held &= ~(use.used & ~use.lasting);
  verifier->yields[verifier->routine->index] |= verifier->yields[callee->index];
}

static void verify_loop(TaskVerifier *verifier, const TaskStep *step) {
  int64_t turns;
  require(verifier, !ir_constant_turns(step->stmt, &turns) || turns > 0, "no constant range is empty");
  NumberSet held = verifier->held, used = verifier->use.used, reused = verifier->reused;
  verifier->use.used = verifier->reused = 0;
  verify_steps(verifier, &step->body);
  require(verifier, !(verifier->held & ~held & verifier->reused),
          "what a loop leaves running has numbers that the loop does not otherwise use");
  verifier->reused |= reused | (used & verifier->use.used);
  verifier->use.used |= used;
}

static bool is_simple(const IrStmt *stmt) {
  return stmt->kind != IR_CALL && stmt->kind != IR_DISPATCH && !stmt->body.count && !stmt->otherwise.count &&
         !stmt->arms.count;
}

static void verify_step(TaskVerifier *verifier, const TaskStep *step) {
  flaw_look_at(&verifier->flaw, step->at);
  if (step->kind <= DO_CALL) use_temps(verifier, step->stmt);
  switch (step->kind) {
  case DO_STATEMENT: require(verifier, is_simple(step->stmt), "a plain step holds no other code"); break;
  case DO_IF:
    verify_steps(verifier, &step->body);
    verify_steps(verifier, &step->otherwise);
    break;
  case DO_LOOP: verify_loop(verifier, step); break;
  case DO_CALL: verify_call(verifier, step); break;
  case DO_LAUNCH: verify_launch(verifier, step->launch); break;
  case DO_WAIT: verify_wait(verifier, step->microthreads); break;
  case DO_YIELD: verify_yield(verifier, step->task); break;
  case DO_BIND: verify_bind(verifier, step->task); break;
  case DO_ACTIVATE: signal_task(verifier, step->task, step->task->event == ON_FORK); break;
  case DO_EXPECT: verifier->records[step->task->index].expected = true; break;
  case DO_ARRIVE: signal_task(verifier, step->task, step->task->event == ON_JOIN); break;
  case DO_UNBLOCK:
    take(verifier, verifier->handlers);
    verifier->handlers = (NumberUse){0};
    break;
  case DO_HOLD:
    require(verifier, verifier->records[step->task->index].signals,
            "a hold spares a task that something will start");
    break;
  case DO_BLOCK:
  case DO_WAKE:
  case DO_RELEASE: break;
  case DO_TAKE_WAVELET:
    if (step->handler->wavelet) use_temp(verifier, step->handler->wavelet);
    if (step->handler->index) use_temp(verifier, step->handler->index);
    break;
  }
}

static void verify_steps(TaskVerifier *verifier, const TaskSteps *steps) {
  VEC_EACH (step, steps->list) verify_step(verifier, *step);
}

static void verify_routine(TaskVerifier *verifier, const TaskRoutine *routine) {
  const TaskRoutine *teardown = verifier->tasks->teardown;
  verifier->routine = routine;
  verifier->use = (NumberUse){0};
  verifier->unsignalled = 0;
  verifier->held = routine->kind == ROUTINE_MAIN && teardown ? verifier->uses[teardown->index].used : 0;
  if (routine->first) verifier->records[routine->first->index].placed = true;
  verify_steps(verifier, &routine->steps);
  verify_steps(verifier, &routine->closing);
  verifier->use.lasting |= verifier->unsignalled;
  verifier->uses[routine->index] = verifier->use;
  flaw_look_at(&verifier->flaw, routine->at);
  bool is_brief = verifier->tasks->frames[routine->function->id] == FRAME_BRIEF;
  require(verifier, !is_brief || !verifier->yields[routine->index],
          "a function with a brief frame never yields");
}

static void verify_task(TaskVerifier *verifier, const Task *task) {
  const TaskRecord *record = &verifier->records[task->index];
  uint32_t signals =
      task->event == ON_JOIN ? task->arrivals : task->event == ON_FORK || task->event == ON_TRANSFER_END;
  flaw_look_at(&verifier->flaw, task->at);
  require(verifier, record->placed, "a task starts at one place");
  require(verifier, record->signals == signals, "a task gets as many signals as it awaits");
  bool is_for_sleepers = task->id > TASK_LAST_FREE - verifier->tasks->sleepers && task->id <= TASK_LAST_FREE;
  require(verifier, is_for_sleepers == (task->event == ON_WAKE), "sleeping threads have IDs of their own");
  require(verifier, record->bound || task->event != ON_MESSAGE, "a handler is bound");
}

Flaw tasks_verify(const TaskProgram *tasks) {
  Arena arena = {0};
  TaskVerifier verifier = {.tasks = tasks,
                           .records = ARENA_ARRAY(&arena, TaskRecord, tasks->tasks.count),
                           .uses = ARENA_ARRAY(&arena, NumberUse, tasks->routines.count),
                           .yields = ARENA_ARRAY(&arena, bool, tasks->routines.count),
                           .temp_users =
                               ARENA_ARRAY(&arena, const TaskRoutine *, tasks->program->temps.count)};
  VEC_EACH (routine, tasks->routines) verify_routine(&verifier, *routine);
  VEC_EACH (task, tasks->tasks) verify_task(&verifier, *task);
  arena_free(&arena);
  return verifier.flaw;
}
