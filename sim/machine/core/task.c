// Which task starts next, and how it starts and ends. A task can start when it is not blocked and either has
// been activated or has a wavelet waiting: data starts the task that has its input queue's number, and a
// control wavelet the task that it names. Those that can start take turns by number.
#include "machine/core/queue.h"
#include "machine/core/record.h"
#include "machine/fabric/router.h"

#include <string.h>

enum { NO_TASK = -1 };

static bool has_bit(uint64_t bits, unsigned bit) {
  return bits >> bit & 1;
}

// The task under whose number the queue's first wavelet takes its turn, or NO_TASK if it must stay.
// One that will be dropped or set aside goes under the queue's.
static int queue_task(const Core *core, uint8_t queue) {
  const Ring *ring = core->inputs[queue];
  if (ring->count == 0) return NO_TASK;
  if (ring_first_mark(ring) != MARK_CONTROL) return has_bit(core_entries(core), queue) ? queue : NO_TASK;
  if (queue_has_spare(core, queue)) return NO_TASK;
  unsigned task = control_task(ring_bits(ring)[ring->head]);
  if (task < TASK_FIRST_NAMED || !has_bit(core_entries(core), task)) return queue;
  return has_bit(core->blocked, task) ? NO_TASK : (int)task;
}

static Stage *torn_down(const Band *band, const Core *core, uint32_t colors) {
  return band_router(band, core->tile)->stages[__builtin_ctz(colors)];
}

Time core_task_time(const Band *band, const Core *core) {
  uint64_t startable = core_entries(core) & ~core->blocked;
  if (core->activated & startable) return LONG_AGO;
  Time time = NEVER;
  for (unsigned queues = core_dispatched(core); queues; queues &= queues - 1) {
    uint8_t queue = (uint8_t)__builtin_ctz(queues);
    if (queue_task(core, queue) != NO_TASK) time = earlier(time, ring_arrival(core->inputs[queue]));
  }
  for (uint32_t colors = core->teardowns; colors && has_bit(startable, TASK_TEARDOWN); colors &= colors - 1)
    time = earlier(time, torn_down(band, core, colors)->torn_down_at);
  return time;
}

void core_note_teardowns(const Band *band, Core *core, Time now) {
  for (uint32_t colors = core->teardowns; colors; colors &= colors - 1) {
    Stage *stage = torn_down(band, core, colors);
    if (stage->torn_down_at > now) continue;
    stage->torn_down_at = NEVER;
    core->teardowns &= ~(1U << stage->color);
    core->activated |= (uint64_t)1 << TASK_TEARDOWN;
  }
}

// Gives the wavelet to the task's registers. False if it starts no task after all.
static bool consume_wavelet(const Step *step, uint8_t queue, int task) {
  Core *core = step->core;
  Mark mark = ring_first_mark(core->inputs[queue]);
  uint32_t bits = 0;
  if (mark == MARK_CONTROL && task == queue) {
    queue_drop_control(step, queue);
    return false;
  }
  if (queue_has_spare(core, queue)) {
    bits = queue_read_word(step, queue);
    bits |= (uint32_t)queue_read_word(step, queue) << 16;
  } else if (mark == MARK_HALF) {
    queue_set_aside(step, queue);
    return false;
  } else {
    bits = queue_take(step, queue).bits;
  }
  core_receive_in_registers(core, bits);
  return true;
}

// The task that would start at `now`, or NO_TASK; and the queue whose wavelet would start it, or NO_QUEUE.
static int choose_task(const Band *band, Core *core, Time now, uint8_t *from) {
  if (core->teardowns) core_note_teardowns(band, core, now);
  uint64_t ready = core->activated & core_entries(core) & ~core->blocked;
  int task = ready ? core_next_in_turn(core, ready) : NO_TASK;
  *from = NO_QUEUE;
  for (unsigned queues = core_dispatched(core); queues; queues &= queues - 1) {
    uint8_t queue = (uint8_t)__builtin_ctz(queues);
    int offered = ring_arrival(core->inputs[queue]) <= now ? queue_task(core, queue) : NO_TASK;
    if (offered == NO_TASK || has_bit(ready, (unsigned)offered)) continue;
    ready |= (uint64_t)1 << offered;
    task = core_next_in_turn(core, ready);
    if (task == offered) *from = queue;
  }
  return task;
}

uint64_t core_waiters(const Core *core, const Op *entries[TASK_COUNT]) {
  uint64_t found = 0;
  if (!core->program->has_waiters) return found;
  for (uint64_t tasks = core_entries(core) & ~core->blocked; tasks; tasks &= tasks - 1) {
    int task = __builtin_ctzll(tasks);
    const CodeBlock *waiter = (entries[task] = core_entry(core, task))->waiter;
    if (waiter && !(waiter->waits == WAITS_FOR_MESSAGE && has_bit(core->blocked, waiter->queue)))
      found |= (uint64_t)1 << task;
  }
  return found;
}

// One that is blocked for the moment tests its condition when it is let go.
void core_wake_sleepers(Core *core) {
  for (uint64_t tasks = core->program->has_waiters ? core_entries(core) : 0; tasks; tasks &= tasks - 1) {
    const CodeBlock *waiter = core_entry(core, __builtin_ctzll(tasks))->waiter;
    if (waiter && waiter->waits >= WAITS_FOR_CONDITION) core->activated |= tasks & -tasks;
  }
}

const Op *core_next_entry(const Band *band, Core *core, Time now) {
  uint8_t from = NO_QUEUE;
  int task = choose_task(band, core, now, &from);
  return task == NO_TASK ? NULL : core_entry(core, task);
}

void core_start_task(const Step *step) {
  Core *core = step->core;
  uint8_t from = NO_QUEUE;
  int task = choose_task(step->band, core, step->now, &from) & (TASK_COUNT - 1);
  core->last_task = (uint8_t)task;
  if (from == NO_QUEUE) core->activated &= ~((uint64_t)1 << core->last_task);
  if (from == NO_QUEUE || consume_wavelet(step, from, task)) {
    core->pc = core_entry(core, task);
    if (step_is_traced(step))
      record_trace(step, TRACE_TASK_START, step->now,
                   (TraceEvent){.task = (uint8_t)task, .instruction = core->pc->address});
  }
  // A wavelet that starts nothing has no instruction to be charged to, so its cycles count as idle.
  Time cycles = step->band->machine->task_start;
  if (step->band->observed && core->pc) record_issue(step, core->pc, cycles, PAUSE_IDLE);
  core_occupy(step->band, core, MAIN, step->now, step->now + cycles);
}

void core_bind(Band *band, Core *core, unsigned task, const Op *entry) {
  Extras *extras = core_extras(band, core);
  if (!extras->entries) {
    extras->entries = pool_alloc(&band->pool, sizeof core->program->entries);
    memcpy(extras->entries, core->program->entries, sizeof core->program->entries);
  }
  extras->entries[task] = entry;
  extras->has_entry |= (uint64_t)1 << task;
}

void core_arrive(Band *band, Core *core, unsigned task) {
  if (--core_registers(band, core)->joins[task] == 0) core->activated |= (uint64_t)1 << task;
}

void core_go_on(const Step *step) {
  Core *core = step->core;
  bool exits =
      step->op->instruction.opcode == OP_EXIT && core->memory[step->op->guard] == step->op->guard_value;
  core->pc = step->op->ends_task || exits ? NULL : step->op + 1;
  if (!core->pc && step_is_traced(step))
    record_trace(step, TRACE_TASK_END, core->free_at, (TraceEvent){.task = core->last_task});
}
