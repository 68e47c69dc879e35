// An *exchange* is what a stencil's `parallel` compiles to: a row of microthreads that each send or receive
// one wavelet, and the `wait` for them. The sends usually have room, so they go at once. The core then
// *gathers*: it starts no transfer for the receives, but sleeps until all of their wavelets have come, and
// takes them in the order that the machine would have. So it is woken once, and not once for each neighbour.
#include "fast/cores/errands.h"
#include "fast/cores/shortcuts.h"

static inline void start_threads(FastBand *fast, Core *core, const FastOp *op, const FastOp *end, Time now) {
  for (; op < end; op++) {
    transfer_make_room(fast, core, op->plan, now);
    transfer_begin(core, op->plan);
  }
}

Time exchange_run(FastBand *fast, Core *core, const FastOp *first, Time now) {
  const FastOp *op = first, *wait = first + first->exchange_count;
  Time turn_start = now, limit = fast->limit;
  bool profiled = fast->band.observed;
  for (const FastOp *start = first; profiled && start <= wait; start++)
    record_cycles(&fast->band, core, start->op, (Cycles){.issuing = start->cycles});
  for (now += first->exchange_cycles; op < wait && now < limit; op++) {
    const FastPlan *plan = op->plan;
    Ring *ring = errand_ring(core, plan);
    if (errand_ready(plan, ring) > now || ring->marked) break;
    const uint16_t *value =
        plan->plan.uses_registers ? core->memory + plan->plan.sides[SLOT_A].at : op->immediates;
    copy_wavelet(fast, core, plan, ring, 0, value, now);
    if (profiled) record_cycles(&fast->band, core, op->op, (Cycles){.issuing = 1});
    turn_start = now++;
  }
  if (op >= wait - first->exchange_receives)
    fast_core(core)->gathers = (uint8_t)(wait - op);
  else
    start_threads(fast, core, op, wait, now);
  fast->taken[SHORTCUT_EXCHANGE]++;
  core->live = core->joined = op->exchange_threads;
  core->wait_address = wait->op->address;
  core->first = op > first ? op[-1].plan->plan.thread : MAIN;
  core->turn_end = turn_start + fast->band.machine->turn_steps;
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

// All of the wavelets are known, so the only question is their order. The ops are in the order of their
// turns.
static inline void take_all(FastBand *fast, Core *core, Ring *const rings[], const Time arrivals[]) {
  const FastOp *ops = gathered_ops(core);
  Time now = fast_core(core)->actor.clock;
  int next = 0;
  for (unsigned left = (1U << fast_core(core)->gathers) - 1; left; left &= ~(1U << next)) {
    unsigned first = (unsigned)next, order = threads_in_turn(left, first);
    next = first_in_turn(order, first);
    while (arrivals[next] > now && (order &= order - 1))
      if (arrivals[first_in_turn(order, first)] < arrivals[next]) next = first_in_turn(order, first);
    now = later(now, arrivals[next]);
    if (fast->band.observed)
      record_issue(&(Step){&fast->band, core, NULL, now, MAIN}, ops[next].op, 1, PAUSE_RECEIVING);
    element_store(core->memory + ops[next].plan->proofs[SLOT_D].base, 2,
                  ring_pop_data(fast, rings[next], now));
    core->free_at = ++now;
  }
  fast->taken[SHORTCUT_GATHER]++;
  core->live = core->joined = fast_core(core)->gathers = 0;
  fast_core(core)->actor.clock = now;
}

// Taking a wavelet gives others only a free slot, which they seldom lack. So the core sleeps on until all
// have come, or until the floor reaches the first.
Progress exchange_gather(FastBand *fast, Core *core) {
  const FastOp *ops = gathered_ops(core);
  Ring *rings[QUEUE_COUNT];
  Time arrivals[QUEUE_COUNT], earliest = NEVER, latest = fast_core(core)->actor.clock;
  unsigned missing = 0, marked = 0;
  for (int i = 0; i < fast_core(core)->gathers; i++) {
    Ring *ring = rings[i] = core->inputs[ops[i].plan->errand_queue];
    arrivals[i] = ring_arrival(ring);
    earliest = earlier(earliest, arrivals[i]);
    latest = later(latest, arrivals[i]);
    fast_ring(ring)->awaited = ring->count == 0 ? 1 : NOT_AWAITED;
    missing += ring->count == 0;
    marked |= ring->marked;
  }
  earliest = later(earliest, fast_core(core)->actor.clock);
  if (missing && earliest > fast->floor) {
    fast_core(core)->actor.patience = missing - 1;
    if (earliest != NEVER) schedule_defer(&fast->schedule, &fast_core(core)->actor, earliest);
    return PROGRESS_STALLED;
  }
  if (!marked && latest < fast->limit - QUEUE_COUNT)
    take_all(fast, core, rings, arrivals);
  else
    exchange_stop_gathering(fast, core);
  return PROGRESS_MOVED;
}
