// Giving out microthreads and task IDs, and saying when there are too few.
#include "backend/select/select.h"

enum { MAX_HOLDERS_SHOWN = 40 };

static int greater(int a, int b) {
  return a > b ? a : b;
}

int pool_borrow(Selector *selector, int pool_index, Location at) {
  Pool *pool = &selector->shared->pools[pool_index];
  int number = pool->next;
  // Once the limit is passed, the holders stay as they were for the message.
  if ((size_t)number >= pool->holders.count)
    VEC_PUSH(selector->backend->arena, pool->holders, at);
  else if (pool->needed <= pool->limit)
    pool->holders.items[number] = at;
  if (number >= pool->limit && pool->needed <= pool->limit)
    pool->blame = selector->outer_parallel.source ? selector->outer_parallel : at;
  pool->peak = greater(pool->peak, number + 1);
  pool->needed = greater(pool->needed, number + 1);
  return number;
}

PoolMark pools_open(Selection *shared) {
  PoolMark mark;
  for (int i = 0; i < POOL_COUNT; i++) {
    Pool *pool = &shared->pools[i];
    mark.next[i] = pool->next;
    mark.peak[i] = pool->peak;
    pool->peak = pool->next;
  }
  return mark;
}

void pools_keep(Selection *shared) {
  for (int i = 0; i < POOL_COUNT; i++) shared->pools[i].next = shared->pools[i].peak;
}

void pools_close(Selection *shared, PoolMark mark) {
  for (int i = 0; i < POOL_COUNT; i++) {
    Pool *pool = &shared->pools[i];
    pool->next = greater(mark.next[i], pool->floor);
    pool->peak = greater(mark.peak[i], pool->peak);
  }
}

PoolMark pools_open_lasting(const Selector *selector) {
  Selection *shared = selector->shared;
  PoolMark mark = pools_open(shared);
  // In a loop, the code before this point runs after it too.
  for (int i = 0; selector->repeats && i < POOL_COUNT; i++)
    shared->pools[i].next = shared->pools[i].peak = shared->pools[i].needed;
  return mark;
}

void pools_close_lasting(Selection *shared, PoolMark mark) {
  for (int i = 0; i < POOL_COUNT; i++) shared->pools[i].floor = shared->pools[i].peak;
  pools_close(shared, mark);
}

static void note_holders(Diagnostics *diagnostics, const Pool *pool, const char *what, int first) {
  for (int i = 0; i < pool->needed && i < MAX_HOLDERS_SHOWN; i++) {
    if (i < pool->limit)
      diag_note(diagnostics, pool->holders.items[i], "this holds %s %d", what, first + i);
    else
      diag_note(diagnostics, pool->holders.items[i], "this is left without a %s", what);
  }
}

bool pools_check(const Selection *shared) {
  Diagnostics *diagnostics = shared->backend->program->diagnostics;
  const Pool *microthreads = &shared->pools[POOL_MICROTHREADS], *tasks = &shared->pools[POOL_TASKS];
  if (microthreads->needed > microthreads->limit) {
    diag_error(diagnostics, microthreads->blame,
               "out of microthreads: this needs %d transfers in flight at once, and a PE has %d; move some "
               "of them to a later `parallel`",
               microthreads->needed, microthreads->limit);
    note_holders(diagnostics, microthreads, "microthread", 0);
    return false;
  }
  if (tasks->needed > tasks->limit) {
    diag_error(
        diagnostics, tasks->blame,
        "out of task IDs: this needs %d threads and joins at once, and a PE has %d IDs for them (%d to "
        "%d); nest `parallel` less deeply, or make more arms single transfers",
        tasks->needed, tasks->limit, TASK_FIRST_FREE, TASK_LAST_FREE);
    note_holders(diagnostics, tasks, "task ID", TASK_FIRST_FREE);
    return false;
  }
  return true;
}
