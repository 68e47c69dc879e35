// An exchange: a row of messages of one wavelet each, and their `wait`. Its sends usually go at once, and
// then the core gathers its receives.
#include "engine/messages.h"
#include "engine/shortcuts.h"

Time shortcut_exchange(Band *band, Core *core, const Op *first, Time now) {
  const Op *op = first, *wait = first + first->exchange_count;
  Time turn_start = now, limit = band->limit;
  int last = MAIN;
  for (const Op *start = first; band->observed && start <= wait; start++)
    record_cycles(band, core, start, (Cycles){.issuing = start->cycles});
  for (now += first->exchange_cycles; op < wait && now < limit; op++) {
    const Plan *plan = op->plan;
    Ring *ring = message_ring(core, plan);
    if (message_ready(plan, ring) > now || ring->marked) break;
    const uint16_t *value = plan->uses_registers ? core->memory + plan->sides[SLOT_A].at : op->immediates;
    copy_wavelet(band, core, plan, ring, 0, value, now);
    if (band->observed) record_cycles(band, core, op, (Cycles){.issuing = 1});
    last = plan->thread;
    turn_start = now++;
  }
  core->gathers = op < wait && op >= wait - first->exchange_receives;
  unsigned live = 0;
  for (; op < wait; op++) {
    transfer_make_room(band, core, op->plan, now);
    transfer_copy(&core->transfers[op->plan->thread], op->plan, core);
    live |= 1U << op->plan->thread;
  }
  core->live = core->joined = (uint16_t)live;
  core->wait_address = wait->address;
  core->first = (uint8_t)last;
  core->turn_end = turn_start + band->machine->turn_steps;
  return now;
}

// All of the wavelets are known, so the only question is their order.
static inline void take_all(Band *band, Core *core, const Time arrivals[THREAD_COUNT]) {
  Time now = core->actor.clock;
  int thread = core->first;
  for (unsigned live = core->live; live; live &= ~(1U << thread), now++) {
    unsigned first = (unsigned)thread, order = threads_in_turn(live, first);
    thread = first_in_turn(order, first);
    while (arrivals[thread] > now && (order &= order - 1))
      if (arrivals[first_in_turn(order, first)] < arrivals[thread]) thread = first_in_turn(order, first);
    const Transfer *transfer = &core->transfers[thread];
    Time at = later(now, arrivals[thread]);
    if (band->observed)
      record_issue(&(Step){band, core, NULL, at, thread}, transfer->plan->op, 1, PAUSE_RECEIVING);
    now = at;
    core->free_at = now + 1;
    uint32_t bits = ring_pop_data(band, core->inputs[transfer->queues[SLOT_A]], now);
    element_store(core->memory + transfer->values[SLOT_D], 2, bits);
  }
  core->live = core->joined = 0;
  core->actor.clock = now;
}

// Taking a wavelet gives others only a free slot, which they seldom lack. So the core sleeps on until all
// have come, or until the floor reaches the first.
bool shortcut_gather(Band *band, Core *core) {
  Time arrivals[THREAD_COUNT], earliest = NEVER, latest = core->actor.clock;
  unsigned missing = 0, marked = 0;
  for (unsigned threads = core->live; threads; threads &= threads - 1) {
    int thread = __builtin_ctz(threads);
    Ring *ring = core->inputs[core->transfers[thread].queues[SLOT_A]];
    arrivals[thread] = ring_arrival(ring);
    earliest = earlier(earliest, arrivals[thread]);
    latest = later(latest, arrivals[thread]);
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
  core->gathers = false;
  if (!marked && latest < band->limit - THREAD_COUNT) take_all(band, core, arrivals);
  return false;
}
