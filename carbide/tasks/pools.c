// Giving out microthreads and task IDs, and saying when there are too few.
//
// Both are numbered like a stack. What runs in sequence reuses a number, and what runs side by side takes the
// numbers above. So `a; parallel { b; c; } d;` puts four transfers on microthreads 0, 0, 1 and 0. A lasting
// thing, such as an endless transfer or a `forever` dispatch, never gives its numbers back: it raises the
// floor that all later code starts from.
#include "tasks/cutter.h"

enum { MAX_HOLDERS_SHOWN = 40 };

static int greater(int a, int b) {
  return a > b ? a : b;
}

int pool_borrow(Cutter *cutter, int pool_index, Location at) {
  NumberPool *pool = &cutter->shared->pools[pool_index];
  int number = pool->next;
  // Once the limit is passed, the holders stay as they were for the message.
  if ((size_t)number >= pool->holders.count)
    VEC_PUSH(cutter->shared->arena, pool->holders, at);
  else if (pool->needed <= pool->limit)
    pool->holders.items[number] = at;
  if (number >= pool->limit && pool->needed <= pool->limit)
    pool->blame = cutter->outer_parallel.source ? cutter->outer_parallel : at;
  pool->peak = greater(pool->peak, number + 1);
  pool->needed = greater(pool->needed, number + 1);
  return number;
}

PoolMark pools_open(Cutting *shared) {
  PoolMark mark;
  for (int i = 0; i < POOL_COUNT; i++) {
    NumberPool *pool = &shared->pools[i];
    mark.next[i] = pool->next;
    mark.peak[i] = pool->peak;
    pool->peak = pool->next;
  }
  return mark;
}

void pools_keep(Cutting *shared) {
  for (int i = 0; i < POOL_COUNT; i++) shared->pools[i].next = shared->pools[i].peak;
}

void pools_close(Cutting *shared, PoolMark mark) {
  for (int i = 0; i < POOL_COUNT; i++) {
    NumberPool *pool = &shared->pools[i];
    pool->next = greater(mark.next[i], pool->floor);
    pool->peak = greater(mark.peak[i], pool->peak);
  }
}

PoolMark pools_open_lasting(const Cutter *cutter, bool apart) {
  Cutting *shared = cutter->shared;
  PoolMark mark = pools_open(shared);
  // In a loop, the code before this point runs after it too.
  for (int i = 0; i < POOL_COUNT; i++)
    if (cutter->repeats || (apart && i != POOL_MICROTHREADS))
      shared->pools[i].next = shared->pools[i].peak = shared->pools[i].needed;
  return mark;
}

void pools_close_lasting(Cutting *shared, PoolMark mark) {
  for (int i = 0; i < POOL_COUNT; i++) shared->pools[i].floor = shared->pools[i].peak;
  pools_close(shared, mark);
}

static void say_with_holders(Diagnostics *diagnostics, Diagnostic *error, const NumberPool *pool,
                             const char *what, int first) {
  for (int i = 0; i < pool->needed && i < MAX_HOLDERS_SHOWN; i++) {
    if (i < pool->limit)
      diagnostic_note(error, pool->holders.items[i], "this holds %s %d", what, first + i);
    else
      diagnostic_note(error, pool->holders.items[i], "this is left without a %s", what);
  }
  say_diagnostic(diagnostics, error);
}

bool pools_check(const Cutting *shared) {
  Diagnostics *diagnostics = shared->tasks->program->diagnostics;
  const NumberPool *microthreads = &shared->pools[POOL_MICROTHREADS], *tasks = &shared->pools[POOL_TASKS];
  if (microthreads->needed > microthreads->limit) {
    Diagnostic error = diagnostic_error(
        CODE_OUT_OF_MICROTHREADS, microthreads->blame,
        "out of microthreads: this needs %d transfers in flight at once, and a PE has %d; move some "
        "of them to a later `parallel`",
        microthreads->needed, microthreads->limit);
    say_with_holders(diagnostics, &error, microthreads, "microthread", 0);
    return false;
  }
  const NumberPool *sleepers = &shared->pools[POOL_SLEEPERS];
  if (tasks->needed + sleepers->needed > tasks->limit) {
    Diagnostic error = diagnostic_error(
        CODE_OUT_OF_TASK_IDS,
        tasks->needed > tasks->limit ? tasks->blame : sleepers->holders.items[sleepers->needed - 1],
        "out of task IDs: this needs %d threads and joins at once, and a PE has %d IDs for them (%d to "
        "%d); nest `parallel` less deeply, or make more arms single transfers",
        tasks->needed + sleepers->needed, tasks->limit, TASK_FIRST_FREE, TASK_LAST_FREE);
    say_with_holders(diagnostics, &error, tasks, "task ID", TASK_FIRST_FREE);
    return false;
  }
  return true;
}
