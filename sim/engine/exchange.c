// An exchange: a row of messages of one wavelet each, and their `wait`. Its sends usually go at once, and
// then the core gathers its receives.
#include "engine/messages.h"
#include "engine/shortcuts.h"

static inline void start_threads(Band *band, Core *core, const Op *op, const Op *end, Time now) {
  for (; op < end; op++) {
    transfer_make_room(band, core, op->plan, now);
    transfer_copy(&core->transfers[op->plan->thread], op->plan, core);
  }
}

Time shortcut_exchange(Band *band, Core *core, const Op *first, Time now) {
  const Op *op = first, *wait = first + first->exchange_count;
  Time turn_start = now, limit = band->limit;
  bool profiled = band->observed;
  for (const Op *start = first; profiled && start <= wait; start++)
    record_cycles(band, core, start, (Cycles){.issuing = start->cycles});
  for (now += first->exchange_cycles; op < wait && now < limit; op++) {
    const Plan *plan = op->plan;
    Ring *ring = message_ring(core, plan);
    if (message_ready(plan, ring) > now || ring->marked) break;
    const uint16_t *value = plan->uses_registers ? core->memory + plan->sides[SLOT_A].at : op->immediates;
    copy_wavelet(band, core, plan, ring, 0, value, now);
    if (profiled) record_cycles(band, core, op, (Cycles){.issuing = 1});
    turn_start = now++;
  }
  if (op >= wait - first->exchange_receives)
    core->gathers = (uint8_t)(wait - op);
  else
    start_threads(band, core, op, wait, now);
  core->live = core->joined = op->exchange_threads;
  core->wait_address = wait->address;
  core->first = op > first ? op[-1].plan->thread : MAIN;
  core->turn_end = turn_start + band->machine->turn_steps;
  return now;
}

// They stand just before the `wait`, which the main thread has passed.
static inline const Op *gathered_ops(const Core *core) {
  return core->pc - 1 - core->gathers;
}

void shortcut_stop_gathering(Band *band, Core *core) {
  start_threads(band, core, gathered_ops(core), core->pc - 1, core->actor.clock);
  core->gathers = 0;
}

// All of the wavelets are known, so the only question is their order. The ops are in the order of their
// turns.
static inline void take_all(Band *band, Core *core, Ring *const rings[], const Time arrivals[]) {
  const Op *ops = gathered_ops(core);
  Time now = core->actor.clock;
  int next = 0;
  for (unsigned left = (1U << core->gathers) - 1; left; left &= ~(1U << next)) {
    unsigned first = (unsigned)next, order = threads_in_turn(left, first);
    next = first_in_turn(order, first);
    while (arrivals[next] > now && (order &= order - 1))
      if (arrivals[first_in_turn(order, first)] < arrivals[next]) next = first_in_turn(order, first);
    now = later(now, arrivals[next]);
    if (band->observed) record_issue(&(Step){band, core, NULL, now, MAIN}, &ops[next], 1, PAUSE_RECEIVING);
    element_store(core->memory + ops[next].plan->sides[SLOT_D].base, 2,
                  ring_pop_data(band, rings[next], now));
    core->free_at = ++now;
  }
  core->live = core->joined = core->gathers = 0;
  core->actor.clock = now;
}

// Taking a wavelet gives others only a free slot, which they seldom lack. So the core sleeps on until all
// have come, or until the floor reaches the first.
bool shortcut_gather(Band *band, Core *core) {
  const Op *ops = gathered_ops(core);
  Ring *rings[QUEUE_COUNT];
  Time arrivals[QUEUE_COUNT], earliest = NEVER, latest = core->actor.clock;
  unsigned missing = 0, marked = 0;
  for (int i = 0; i < core->gathers; i++) {
    Ring *ring = rings[i] = core->inputs[ops[i].plan->message_queue];
    arrivals[i] = ring_arrival(ring);
    earliest = earlier(earliest, arrivals[i]);
    latest = later(latest, arrivals[i]);
    ring->consumer_waits = ring->count == 0;
    missing += ring->count == 0;
    marked |= ring->marked;
  }
  earliest = later(earliest, core->actor.clock);
  if (missing && earliest > band->floor) {
    core->actor.patience = missing - 1;
    if (earliest != NEVER) schedule_defer(&band->schedule, &core->actor, earliest);
    return true;
  }
  if (!marked && latest < band->limit - QUEUE_COUNT)
    take_all(band, core, rings, arrivals);
  else
    shortcut_stop_gathering(band, core);
  return false;
}
