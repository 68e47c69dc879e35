// What a core does when it needs a stamp that is not known yet.
#pragma once

#include "core/core.h"

// The ring is either empty or full. Its next stamp cannot be earlier than this.
static inline Time ring_quiet_until(const Band *band, const Ring *ring) {
  if (ring->count == 0) return later(ring->producer->clock, band->floor) + ring->latency;
  return later(ring->consumer->clock, band->floor) + ring->credit;
}

static inline void ring_await(Ring *ring) {
  *(ring->count == 0 ? &ring->consumer_waits : &ring->producer_waits) = true;
}

// It has a step to make at `due`, or NEVER, unless an unknown stamp gives it one from `doubt` on.
static inline void core_stall(Band *band, Core *core, Time due, Time doubt) {
  core->actor.clock = later(core->actor.clock, earlier(earlier(due, doubt), band->limit));
  if (due != NEVER) schedule_defer(&band->schedule, &core->actor, due);
}
