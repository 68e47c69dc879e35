// Cutting code into tasks: the walk over each thread's statements, and what happens at a call.
//
// The pass starts at `main` and follows the code in the order in which it runs, so that it always knows which
// microthreads and task IDs are taken (pools.c) and whether the core is contended: whether some other task
// might be waiting for it. Most statements become one step each. Transfers, `parallel` and spawned threads
// are cut in forks.c, dispatches in handlers.c, and `await` in sleeps.c.
//
// A function that waits has its microthreads and IDs built into its code. So it is cut again for each call
// that finds other numbers free, and each result is a routine of its own.
#include "tasks/cutter.h"

// Functions that are cut again for each call can multiply, so the pass stops at a size that no PE could hold.
enum { MAX_STEPS = 8 * MEMORY_WORDS };

static FunctionCut cut_function(const Cutter *caller, IrFunction *function) {
  Cutting *shared = caller->shared;
  Cutter cutter = begin_routine(caller, ROUTINE_FUNCTION, function, function->name, function->at);
  cutter.routine->on_main_thread = caller->routine->on_main_thread;
  PoolMark mark = pools_open(shared);
  cut_block(&cutter, &function->body);
  FunctionCut cut = {.routine = finish_routine(&cutter),
                     .contended = caller->contended,
                     .in_background = caller->in_background};
  for (int i = 0; i < POOL_COUNT; i++) {
    cut.first[i] = mark.next[i];
    cut.peak[i] = shared->pools[i].peak;
  }
  pools_close(shared, mark);
  return cut;
}

// If the routine can serve this call, the pools record its use.
static bool reuse_cut(const Cutter *caller, const FunctionCut *cut) {
  const TaskRoutine *routine = cut->routine;
  if (caller->shared->tasks->frames[routine->function->id] == FRAME_BRIEF) return true;
  if (function_effects(caller->shared, routine->function).starts) return false;
  NumberPool *pools = caller->shared->pools;
  if (routine->on_main_thread != caller->routine->on_main_thread) return false;
  if (cut->in_background != caller->in_background) return false;
  if (cut->contended != caller->contended || routine->handler != caller->routine->handler) return false;
  for (int i = 0; i < POOL_COUNT; i++)
    if (cut->first[i] != pools[i].next) return false;
  for (int i = 0; i < POOL_COUNT; i++)
    if (pools[i].peak < cut->peak[i]) pools[i].peak = cut->peak[i];
  return true;
}

static TaskRoutine *find_callee(const Cutter *caller, IrFunction *function) {
  FunctionFacts *facts = &caller->shared->functions[function->id];
  VEC_EACH (cut, facts->cuts) {
    if (reuse_cut(caller, cut)) return cut->routine;
  }
  FunctionCut cut = cut_function(caller, function);
  VEC_PUSH(caller->shared->arena, facts->cuts, cut);
  FrameKind *frame = &caller->shared->tasks->frames[function->id];
  bool sequential = cut.routine->on_main_thread && facts->cuts.count == 1 && !facts->effects.starts;
  if (*frame != FRAME_BRIEF) *frame = sequential ? FRAME_SEQUENTIAL : FRAME_PRIVATE;
  return cut.routine;
}

static TaskStep *add_step_for(Cutter *cutter, TaskStepKind kind, const IrStmt *stmt) {
  TaskStep *step = add_task_step(cutter, kind);
  step->stmt = stmt;
  return step;
}

static void cut_nested(Cutter *cutter, TaskSteps *steps, const IrBlock *block) {
  TaskSteps *outer = cutter->steps;
  cutter->steps = steps;
  cut_block(cutter, block);
  steps->end = cutter->at;
  cutter->steps = outer;
}

static void cut_if(Cutter *cutter, const IrStmt *stmt) {
  TaskStep *step = add_step_for(cutter, DO_IF, stmt);
  cut_nested(cutter, &step->body, &stmt->body);
  cut_nested(cutter, &step->otherwise, &stmt->otherwise);
}

static void cut_loop(Cutter *cutter, const IrStmt *stmt) {
  int64_t turns;
  if (ir_constant_turns(stmt, &turns) && turns < 1) return;
  bool repeats = cutter->repeats;
  cutter->repeats = true;
  cut_nested(cutter, &add_step_for(cutter, DO_LOOP, stmt)->body, &stmt->body);
  cutter->repeats = repeats;
  cutter->at = stmt->at;
}

static void cut_call(Cutter *cutter, const IrStmt *stmt) {
  TaskRoutine *callee = find_callee(cutter, stmt->function);
  add_step_for(cutter, DO_CALL, stmt)->callee = callee;
}

static void cut_statement(Cutter *cutter, const IrStmt *stmt) {
  switch (stmt->kind) {
  case IR_IF: cut_if(cutter, stmt); break;
  case IR_FOR:
  case IR_LOOP: cut_loop(cutter, stmt); break;
  case IR_CALL: cut_call(cutter, stmt); break;
  case IR_VECTOR: cut_vector(cutter, stmt); break;
  case IR_PARALLEL: cut_parallel(cutter, stmt); break;
  case IR_SPAWN: cut_spawn(cutter, stmt); break;
  case IR_DISPATCH: cut_dispatch(cutter, stmt); break;
  case IR_SLEEP: cut_sleep(cutter, stmt); break;
  default: add_step_for(cutter, DO_STATEMENT, stmt); break;
  }
}

void cue_step(const Cutter *cutter, const IrStmt *stmt, size_t position) {
  TaskStep *step = position < cutter->steps->list.count ? cutter->steps->list.items[position] : NULL;
  if (step)
    step->cues = ir_join_cues(cutter->shared->tasks->program, stmt->cues, step->cues);
  else
    ir_lose_cues(stmt->cues);
}

// A sleeper can only run once the task in hand has ended. So one DO_WAKE serves all the statements up to the
// next that waits, and may as well stand before them. A transfer that waits makes its changes later, and is
// followed by one.
void cut_statements(Cutter *cutter, IrStmt *const *statements, size_t count) {
  bool had_woken = cutter->has_woken;
  for (size_t i = 0; i < count && cutter->shared->step_count <= MAX_STEPS; i++) {
    IrStmt *stmt = statements[i];
    if (stmt->at.source) cutter->at = stmt->at;
    Effects effects =
        cutter->shared->tasks->program->awaits ? statement_effects(cutter->shared, stmt) : (Effects){0};
    bool wakes_first = effects.wakes && !effects.waits,
         wakes_last = effects.wakes && ir_is_threaded_transfer(stmt);
    if (wakes_first && !cutter->has_woken) add_task_step(cutter, DO_WAKE);
    cutter->has_woken = !effects.waits && (cutter->has_woken || wakes_first);
    size_t first = cutter->steps->list.count;
    cut_statement(cutter, stmt);
    cue_step(cutter, stmt, first);
    if (wakes_last) add_task_step(cutter, DO_WAKE);
    cutter->has_woken |= wakes_last;
  }
  cutter->has_woken &= had_woken;
}

void cut_block(Cutter *cutter, const IrBlock *block) {
  cut_statements(cutter, block->items, block->count);
}

static TaskRoutine *cut_main(const Cutter *root, IrFunction *function) {
  Cutter cutter = begin_routine(root, ROUTINE_MAIN, function, "main", function->at);
  cutter.routine->on_main_thread = true;
  cutter.routine->first = add_task(&cutter, ON_POWER, TASK_MAIN);
  cutter.routine->first->status = STATUS_ACTIVE;
  cut_block(&cutter, &function->body);
  return finish_routine(&cutter);
}

bool cut_into_tasks(IrProgram *program, TaskProgram *tasks) {
  Arena *arena = program->arena;
  *tasks = (TaskProgram){.program = program,
                         .frames = ARENA_ARRAY(arena, FrameKind, program->functions.count),
                         .shared_temps = ARENA_ARRAY(arena, bool, program->temps.count)};
  Cutting shared = {
      .tasks = tasks,
      .arena = arena,
      .functions = ARENA_ARRAY(arena, FunctionFacts, program->functions.count),
      .first_users = ARENA_ARRAY(arena, const void *, program->temps.count),
      .pools = {[POOL_MICROTHREADS] = {.limit = MICROTHREAD_COUNT},
                [POOL_TASKS] = {.limit = TASK_LAST_FREE - TASK_FIRST_FREE + 1},
                [POOL_SLEEPERS] = {.limit = TASK_LAST_FREE - TASK_FIRST_FREE + 1}},
  };
  survey_program(&shared);
  ir_number_threads(program);
  Cutter root = {.shared = &shared, .contended = shared.has_rivals || program->vendor_code};
  // The teardown handler may run at any time, so it takes its numbers first and keeps them.
  if (program->teardown) tasks->teardown = cut_teardown(&root, program->teardown);
  tasks->main = cut_main(&root, program->main);
  tasks->sleepers = shared.pools[POOL_SLEEPERS].needed;
  tasks->cut_short = shared.step_count > MAX_STEPS;
  return pools_check(&shared);
}
