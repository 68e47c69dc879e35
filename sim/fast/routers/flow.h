// What the routers that run ahead share. Each depends only on the stamps in its rings, so it moves wavelets
// as soon as those are known.
#pragma once

#include "fast/parts.h"

// In place of the time of an actor's next move: it has made one, and should be looked at again.
enum { GO_ON = -1 };

// Goes round a ring's slots.
typedef struct RingWalk {
  Time *stamp, *first;
  size_t capacity;
} RingWalk;

static inline RingWalk ring_walk(Ring *ring, uint32_t slot) {
  return (RingWalk){ring->stamps + slot, ring->stamps, ring->capacity};
}

static inline uint32_t *ring_walk_bits(const RingWalk *walk) {
  return (uint32_t *)(walk->stamp + walk->capacity);
}

// Stamps its slot, and goes to the next.
static inline void ring_walk_on(RingWalk *walk, Time stamp) {
  *walk->stamp++ = stamp;
  if (walk->stamp == walk->first + walk->capacity) walk->stamp = walk->first;
}

typedef struct Relay {
  uint32_t moved;
  Time end;  // the cycle after the last of those
  Time next; // when the next one could move, or NEVER if a stamp for it is lacking
} Relay;

// Copies up to `wanted` wavelets of whole data from one ring to another, at most one a cycle, from `now` up
// to `stop`. The caller then moves the rings' ends.
static inline Relay ring_relay_some(Ring *input, Ring *output, Time now, Time stop, uint32_t wanted) {
  uint32_t room = output->capacity - output->count, most = input->count < room ? input->count : room;
  if (most > wanted) most = wanted;
  uint32_t from = input->head, to = output->tail, from_end = input->capacity, to_end = output->capacity;
  const uint32_t *from_bits = ring_bits(input);
  uint32_t *to_bits = ring_bits(output);
  Time latency = output->latency, credit = input->credit;
  for (uint32_t moved = 0; moved < most; moved++) {
    Time at = later(now, later(input->stamps[from], output->stamps[to]));
    if (at >= stop) return (Relay){moved, now, at};
    output->stamps[to] = at + latency;
    to_bits[to] = from_bits[from];
    input->stamps[from] = at + credit;
    from = from + 1 == from_end ? 0 : from + 1;
    to = to + 1 == to_end ? 0 : to + 1;
    now = at + 1;
  }
  return (Relay){most, now, NEVER};
}

static inline Relay ring_relay(Ring *input, Ring *output, Time now, Time stop) {
  return ring_relay_some(input, output, now, stop, UINT32_MAX);
}
