// What a core or an inlet does when it needs a stamp that is not known yet.
#pragma once

#include "fast/parts.h"

// The first stamp that the actor at a ring's far end could still write.
static inline Time quiet_until(const FastBand *fast, const Actor *end, Time delay) {
  Time lag = end->kind == ACTOR_CROSSING && delay > fast->lag ? fast->lag : 0;
  return later(end->clock, fast->floor - lag) + delay;
}

// The ring is either empty or full. Its next stamp cannot be earlier than this.
static inline Time ring_quiet_until(const FastBand *fast, const Ring *ring) {
  if (ring->count == 0) return quiet_until(fast, fast_ring(ring)->producer, ring->latency);
  return quiet_until(fast, fast_ring(ring)->consumer, ring->credit);
}

// It has a step to make at `due`, or NEVER, unless an unknown stamp gives it one from `doubt` on.
static inline void actor_stall(FastBand *fast, Actor *actor, Time due, Time doubt) {
  actor->clock = later(actor->clock, earlier(earlier(due, doubt), fast->limit));
  if (due != NEVER) schedule_defer(&fast->schedule, actor, due);
}

// For a core whose only thread next needs `wanted` wavelets from a ring, or free slots in it, and touches
// nothing else on the way. Leaves it asleep until it has those, or fewer. False if it should go on now.
bool core_doze(FastBand *fast, Core *core, Ring *ring, bool takes, uint32_t wanted);
// Has them all make the steps that they have put off.
void dozers_wake(FastBand *fast);
