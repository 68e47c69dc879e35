// An *exchange* is what a stencil's `parallel` compiles to: a row of microthreads that each send or receive
// one wavelet, and the `wait` for them. The sends usually have room, so they go at once. The core then
// *gathers*: it starts no transfer for the receives, but sleeps until all of their wavelets have come, and
// takes them in the order that the machine would have. So it is woken once, and not once for each neighbour.
#include "fast/cores/errands.h"
#include "fast/cores/shortcuts.h"

static void start_threads(FastBand *fast, Core *core, const FastOp *op, const FastOp *end, Time now) {
  for (; op < end; op++) {
    transfer_make_room(fast, core, op->plan, now);
    transfer_begin(core, op->plan);
  }
}

static inline void take(FastBand *fast, Core *core, const FastOp *op, Time now) {
  element_store(core->memory + op->at[SLOT_D], 2, ring_pop_data(fast, core->inputs[op->queue], now));
}

// ---- Gathering

static void note_receive(FastBand *fast, Core *core, const FastOp *op, Time now) {
  record_issue(&(Step){&fast->band, core, NULL, now, MAIN}, op->op, 1, PAUSE_RECEIVING);
  core->free_at = now + 1;
}

// All of the wavelets are known, so the only question is their order. The ops are in the order of their
// turns.
__attribute__((noinline)) static Time take_by_turns(FastBand *fast, Core *core, const FastOp *ops, int count,
                                                    Time now) {
  Time arrivals[QUEUE_COUNT];
  for (int i = 0; i < count; i++) arrivals[i] = ring_arrival(core->inputs[ops[i].queue]);
  int next = 0;
  for (unsigned left = (1U << count) - 1; left; left &= ~(1U << next)) {
    unsigned first = (unsigned)next, order = threads_in_turn(left, first);
    next = first_in_turn(order, first);
    while (arrivals[next] > now && (order &= order - 1))
      if (arrivals[first_in_turn(order, first)] < arrivals[next]) next = first_in_turn(order, first);
    now = later(now, arrivals[next]);
    if (fast->band.observed) note_receive(fast, core, &ops[next], now);
    take(fast, core, &ops[next], now++);
  }
  return now;
}

// What `gather` returns in place of the time at which the receives end.
enum { GATHER_SLEEPS = -1, GATHER_GIVES_UP = -2 };

// Taking a wavelet gives others only a free slot, which they seldom lack. So the core sleeps on until all
// have come, or until the floor reaches the first.
__attribute__((noinline)) static Time await_all(FastBand *fast, Core *core, const FastOp *ops, int count,
                                                Time now) {
  Time earliest = NEVER;
  unsigned missing = 0;
  for (const FastOp *op = ops; op < ops + count; op++) {
    Ring *ring = core->inputs[op->queue];
    earliest = earlier(earliest, ring_arrival(ring));
    if (ring->count) continue;
    fast_ring(ring)->awaited = 1;
    missing++;
  }
  earliest = later(earliest, now);
  if (earliest <= fast->floor) return GATHER_GIVES_UP;
  fast_core(core)->actor.patience = missing - 1;
  if (earliest != NEVER) schedule_defer(&fast->schedule, &fast_core(core)->actor, earliest);
  return GATHER_SLEEPS;
}

SPECIALIZED Time gather(FastBand *fast, Core *core, const FastOp *ops, int count, Time now) {
  Time latest = now;
  unsigned marked = 0, overtaken = fast->band.observed;
  for (const FastOp *op = ops; op < ops + count; op++) {
    const Ring *ring = core->inputs[op->queue];
    if (ring->count == 0) return await_all(fast, core, ops, count, now);
    Time arrival = later(now, ring->stamps[ring->head]);
    overtaken |= arrival < latest;
    latest = later(latest, arrival);
    marked |= ring->marked;
  }
  if (marked || latest >= fast->limit - QUEUE_COUNT) return GATHER_GIVES_UP;
  fast->taken[SHORTCUT_GATHER]++;
  if (overtaken) return take_by_turns(fast, core, ops, count, now);
  for (const FastOp *op = ops; op < ops + count; op++) {
    const Ring *ring = core->inputs[op->queue];
    now = later(now, ring->stamps[ring->head]);
    take(fast, core, op, now++);
  }
  return now;
}

// They stand just before the `wait`, which the main thread has passed.
static inline const FastOp *gathered_ops(const Core *core) {
  return fast_op(core, core->pc) - 1 - fast_core(core)->gathers;
}

void exchange_stop_gathering(FastBand *fast, Core *core) {
  start_threads(fast, core, gathered_ops(core), fast_op(core, core->pc) - 1, fast_core(core)->actor.clock);
  fast_core(core)->gathers = 0;
}

Progress exchange_gather(FastBand *fast, Core *core) {
  FastCore *own = fast_core(core);
  Time end = gather(fast, core, gathered_ops(core), own->gathers, own->actor.clock);
  if (end == GATHER_SLEEPS) return PROGRESS_STALLED;
  if (end == GATHER_GIVES_UP) {
    exchange_stop_gathering(fast, core);
  } else {
    core->live = core->joined = own->gathers = 0;
    own->actor.clock = core->free_at = end;
  }
  return PROGRESS_MOVED;
}

// ---- The whole

// False if it cannot be made at `now`.
static inline bool run_errand(FastBand *fast, Core *core, const FastOp *op, Time now) {
  if (op->errand == ERRAND_IN) {
    if (ring_arrival(core->inputs[op->queue]) > now || core->inputs[op->queue]->marked) return false;
    take(fast, core, op, now);
    return true;
  }
  Ring *ring = core->outputs[op->queue];
  if (ring_room(ring) > now) return false;
  ring_push_data(fast, ring, direct_load(core->memory, op, SLOT_A, 2), now);
  note_sends(fast, core, op->op, ring, 1);
  return true;
}

static void note_issues(FastBand *fast, Core *core, const FastOp *first, const FastOp *unmade, Time end) {
  core->free_at = end;
  for (const FastOp *op = first; op <= first + first->exchange_count; op++)
    record_cycles(&fast->band, core, op->op, (Cycles){.issuing = op->cycles});
  for (const FastOp *op = first; op < unmade; op++)
    record_cycles(&fast->band, core, op->op, (Cycles){.issuing = 1});
}

Time exchange_run(FastBand *fast, Core *core, const FastOp *first, Time start) {
  const FastOp *op = first, *wait = first + first->exchange_count,
               *receives = wait - first->exchange_receives;
  Time now = start + first->exchange_cycles;
  for (; op < receives && now < fast->limit && run_errand(fast, core, op, now); op++) now++;
  if (fast->band.observed) note_issues(fast, core, first, op, now);
  fast->taken[SHORTCUT_EXCHANGE]++;
  Time end = op < receives ? GATHER_GIVES_UP
             : op < wait   ? gather(fast, core, op, first->exchange_receives, now)
                           : now;
  if (end >= 0) return end;
  if (end == GATHER_SLEEPS)
    fast_core(core)->gathers = first->exchange_receives;
  else
    start_threads(fast, core, op, wait, now);
  core->live = core->joined = op->exchange_threads;
  core->wait_address = wait->op->address;
  core->first = op > first ? op[-1].plan->plan.thread : MAIN;
  core->turn_end = (op > first ? now - 1 : start) + fast->band.machine->turn_steps;
  return now;
}
