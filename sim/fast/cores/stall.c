// Dozing. A core whose only thread is a transfer on one ring does nothing that others can see but free or
// fill slots. A stage in lockstep at the ring's other end needs none of that before the ring is full or
// empty. So the core need not be woken for each wavelet, but can make many steps at once, later, with their
// right times. All dozers catch up before a window ends.
#include "fast/cores/stall.h"

bool core_doze(FastBand *fast, Core *core, Ring *ring, bool takes, uint32_t wanted) {
  FastCore *own = fast_core(core);
  FastRing *ends = fast_ring(ring);
  uint32_t known = takes ? ring->count : ring->capacity - ring->count;
  if ((takes ? ends->producer : ends->consumer)->kind != ACTOR_PLANES) wanted = 1;
  if (wanted > ring->capacity && ring->capacity) wanted = ring->capacity;
  if (known >= wanted || fast->catches_up) return false;
  if (takes)
    ends->awaited = (uint16_t)wanted;
  else
    ends->wake_below = (uint16_t)(ring->capacity - wanted + 1);
  own->is_dozing = true;
  fast->taken[SHORTCUT_DOZE] += wanted > 1;
  if (!own->is_listed) VEC_PUSH(&fast->band.arena, fast->dozers, core);
  own->is_listed = true;
  return true;
}

void dozers_wake(FastBand *fast) {
  VEC_EACH (core, fast->dozers) {
    FastCore *own = fast_core(*core);
    own->is_listed = false;
    if (own->is_dozing) schedule_wake(&fast->schedule, &own->actor);
  }
  fast->dozers.count = 0;
}
