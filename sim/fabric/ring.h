// A buffer of wavelets between two actors: a queue, a router's port, or a whole collapsed route.
// A full slot is stamped with the cycle at which its wavelet can leave, and an empty one with the cycle at
// which it can be filled. So either end may be ahead of the other in time.
#pragma once

#include "band.h"

// What a wavelet is, if it is not 32 bits of data. A flip is no wavelet, but keeps its place among them.
typedef enum Mark { MARK_DATA, MARK_HALF, MARK_CONTROL, MARK_FLIP } Mark;

typedef struct Wavelet {
  uint32_t bits;
  Mark mark;
  uint64_t identity; // only in a trace
} Wavelet;

typedef struct Ring {
  Actor *producer, *consumer;
  uint16_t capacity, count, head, tail;
  uint16_t latency, credit;
  uint16_t marked; // how many of its wavelets are not MARK_DATA
  bool producer_waits, consumer_waits;
  uint32_t laps; // of the head
  // The port that it feeds, or PORT_NONE and an input queue. A channel has those of its first buffer.
  uint32_t tile : 22, port : 3, color : 5, is_channel : 1, has_identities : 1;
  Time stamps[]; // and then the slots' bits, marks and identities
} Ring;

static inline uint32_t *ring_bits(const Ring *ring) {
  return (uint32_t *)(ring->stamps + ring->capacity);
}
static inline uint8_t *ring_marks(const Ring *ring) {
  return (uint8_t *)(ring->stamps + 2 * (size_t)ring->capacity);
}
static inline uint16_t ring_slot(const Ring *ring, uint32_t slot) {
  return (uint16_t)(slot >= ring->capacity ? slot - ring->capacity : slot);
}
static inline uint64_t ring_taken(const Ring *ring) {
  return (uint64_t)ring->laps * ring->capacity + ring->head;
}

// When its first wavelet can leave, and when it can take another. Each is NEVER while that is not known.
static inline Time ring_arrival(const Ring *ring) {
  return ring->count ? ring->stamps[ring->head] : NEVER;
}
static inline Time ring_room(const Ring *ring) {
  return ring->count < ring->capacity ? ring->stamps[ring->tail] : NEVER;
}
static inline Mark ring_first_mark(const Ring *ring) {
  return ring->marked ? (Mark)ring_marks(ring)[ring->head] : MARK_DATA;
}

// These two follow the writing of `count` slots and their stamps.
static inline void ring_pushed(Band *band, Ring *ring, uint32_t count) {
  ring->tail = ring_slot(ring, ring->tail + count);
  ring->count += count;
  if (!ring->consumer_waits) return;
  ring->consumer_waits = false;
  schedule_announce(&band->schedule, ring->consumer, ring->stamps[ring->head]);
}

static inline void ring_popped(Band *band, Ring *ring, uint32_t count) {
  uint32_t head = ring->head + count;
  if (head >= ring->capacity) {
    head -= ring->capacity;
    ring->laps++;
  }
  ring->head = (uint16_t)head;
  ring->count -= count;
  if (!ring->producer_waits) return;
  ring->producer_waits = false;
  schedule_wake(&band->schedule, ring->producer);
}

static inline void ring_push_data(Band *band, Ring *ring, uint32_t bits, Time now) {
  ring->stamps[ring->tail] = now + ring->latency;
  ring_bits(ring)[ring->tail] = bits;
  ring_pushed(band, ring, 1);
}

static inline uint32_t ring_pop_data(Band *band, Ring *ring, Time now) {
  uint32_t bits = ring_bits(ring)[ring->head];
  ring->stamps[ring->head] = now + ring->credit;
  ring_popped(band, ring, 1);
  return bits;
}

// Nobody is at either end yet.
Ring *ring_new(Band *band, uint32_t capacity, uint32_t latency, uint32_t credit);
size_t ring_bytes(const Ring *ring);
void ring_name(Ring *ring, uint32_t tile, Port port, uint8_t color);
Wavelet ring_first(const Ring *ring);
void ring_push(Band *band, Ring *ring, Wavelet wavelet, Time now);
Wavelet ring_pop(Band *band, Ring *ring, Time now);

// Runs the statement for each of a band's rings.
#define EACH_RING(ring, band)                                                                                \
  VEC_EACH (chunk_, (band)->rings.chunks)                                                                    \
    for (Ring * (ring) = (Ring *)chunk_->start; (char *)(ring) < chunk_->next;                               \
         (ring) = (Ring *)((char *)(ring) + ring_bytes(ring)))
