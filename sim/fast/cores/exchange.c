// An exchange, as far as native code does not do it.
#include "fast/cores/exchange.h"

#include "fast/cores/errands.h"

#include <limits.h>

// Starts the threads from `op` on, which have made no step by `now`.
static void start_threads(FastBand *fast, Core *core, const FastOp *op, Time now) {
  const Exchange *exchange = op->exchange;
  bool is_first = op == exchange->first;
  core->first = is_first ? MAIN : op[-1].plan->plan.thread;
  core->turn_end = now - (is_first ? exchange->cycles : 1) + fast->band.machine->turn_steps;
  for (; op < exchange->wait; op++) {
    transfer_make_room(fast, core, op->plan, now);
    transfer_begin(core, op->plan);
    core->live |= 1U << op->plan->plan.thread;
  }
  core->joined = core->live;
  core->wait_address = exchange->wait->op->address;
}

void exchange_stop_gathering(FastBand *fast, Core *core) {
  const FastOp *op = fast_op(core, core->pc);
  start_threads(fast, core, op, core->free_at);
  core_release(core, core->first, core->free_at);
  core->pc = op->exchange->wait[1].op;
  fast_core(core)->gathers = false;
}

static void take(FastBand *fast, Core *core, const FastOp *op, Time now) {
  if (fast->band.is_profiled) {
    record_issue(&(Step){&fast->band, core, NULL, now, MAIN}, op->op, 1, PAUSE_RECEIVING);
    core->free_at = now + 1;
  }
  element_store(core->memory + op->at[SLOT_D], 2, ring_pop_data(fast, core->inputs[op->queue], now));
}

// ---- Gathering

// All of the wavelets are known, so the only question is their order. The ops are in the order of their
// turns.
static Time take_all(FastBand *fast, Core *core, const FastOp *ops, int count, const Time arrivals[],
                     Time start) {
  Turns turns = {0};
  Time now = start;
  int next = 0;
  for (unsigned left = (1U << count) - 1; left; left &= ~(1U << next)) {
    unsigned first = (unsigned)next, order = threads_in_turn(left, first);
    next = first_in_turn(order, first);
    while (arrivals[next] > now && (order &= order - 1))
      if (arrivals[first_in_turn(order, first)] < arrivals[next]) next = first_in_turn(order, first);
    now = later(now, arrivals[next]);
    turns.arrivals |= (uint64_t)(uint8_t)(1 + later(arrivals[next] - start, 0))
                      << CHAR_BIT * (count - 1 - next);
    turns.taken[next] = (uint8_t)(now - start);
    take(fast, core, &ops[next], now++);
  }
  turns.end = (uint8_t)(now - start);
  if (now - start <= LATEST_REMEMBERED) fast->turns[turns.arrivals * TURNS_HASH >> (64 - TURNS_BITS)] = turns;
  fast->taken[SHORTCUT_GATHER]++;
  return now;
}

// Taking a wavelet gives others only a free slot, which they seldom lack. So the core sleeps on until all
// have come, or until the floor reaches the first.
static Time gather(FastBand *fast, Core *core, const FastOp *ops, Time now) {
  FastCore *own = fast_core(core);
  int count = (int)(ops->exchange->wait - ops);
  Time arrivals[QUEUE_COUNT], earliest = NEVER, latest = now;
  unsigned missing = 0, marked = 0;
  for (int i = 0; i < count; i++) {
    Ring *ring = core->inputs[ops[i].queue];
    arrivals[i] = later(ring_arrival(ring), now);
    earliest = earlier(earliest, arrivals[i]);
    latest = later(latest, arrivals[i]);
    fast_ring(ring)->awaited = ring->count == 0 ? 1 : NOT_AWAITED;
    missing += ring->count == 0;
    marked |= ring->marked;
  }
  if (!marked && latest < fast->limit - QUEUE_COUNT)
    return take_all(fast, core, ops, count, arrivals, earliest);
  own->gathers = missing && earliest > fast->floor;
  if (!own->gathers) {
    start_threads(fast, core, ops, now);
    return now;
  }
  own->actor.patience = missing - 1;
  if (earliest != NEVER) schedule_defer(&fast->schedule, &own->actor, earliest);
  return now;
}

// ---- The whole

// False if it cannot be made at `now`.
static bool run_errand(FastBand *fast, Core *core, const FastOp *op, Time now) {
  Ring *ring = errand_ring(core, op->plan);
  if (now >= fast->limit || errand_ready(op->plan, ring) > now || ring->marked) return false;
  if (op->plan->errand == ERRAND_IN) {
    take(fast, core, op, now);
    return true;
  }
  ring_push_data(fast, ring, direct_load(core->memory, op, SLOT_A, 2), now);
  note_sends(fast, core, op->op, ring, 1);
  if (fast->band.is_profiled) record_cycles(&fast->band, core, op->op, (Cycles){.issuing = 1});
  core->free_at = now + 1;
  return true;
}

Time exchange_go_on(FastBand *fast, Core *core, const FastOp *op, Time now) {
  const Exchange *exchange = op->exchange;
  for (; op < exchange->receives; op++, now++) {
    if (run_errand(fast, core, op, now)) continue;
    start_threads(fast, core, op, now);
    return now;
  }
  return op < exchange->wait ? gather(fast, core, op, now) : now;
}
