// A buffer of wavelets: one of a core's queues, or one color's share of a router's port. Its slots are used
// in a circle, and each has a *stamp*. A full slot is stamped with the time at which its wavelet can leave,
// `latency` after it was put in. An empty one is stamped with the time at which it can be filled, `credit`
// after it was emptied, since word of the room takes time to travel too.
//
// Each end goes by the stamps alone, and between tiles neither delay is 0. So it does not matter in which
// order the tiles of one cycle are run, and either end may be ahead of the other in time.
#pragma once

#include "machine/band.h"

#include <string.h>

// What a wavelet is, if it is not 32 bits of data. A flip is no wavelet, but keeps its place among them.
// Checkpoints store these values, so add only at the end.
typedef enum Mark { MARK_DATA, MARK_HALF, MARK_CONTROL, MARK_FLIP } Mark;

typedef struct Wavelet {
  uint32_t bits;
  Mark mark;
  uint64_t identity; // 0, unless a trace or a witness follows it
} Wavelet;

// A slot has this beside its Mark. A wavelet is *plain* if it is MARK_DATA and has no identity.
enum { HAS_IDENTITY = 0x80 };

struct Ring {
  uint16_t capacity, count, head, tail;
  uint16_t latency, credit;
  uint16_t marked;   // how many of its wavelets are not plain
  uint8_t taker : 5; // for a port: the color of the stage that it is assigned to
  bool is_framed;    // an output queue on a bank of messages: see core/framing.h
  uint32_t laps;     // of the head
  BufferName name;
  Time stamps[]; // and then the slots' bits, marks and identities
};

static inline uint32_t *ring_bits(const Ring *ring) {
  return (uint32_t *)(ring->stamps + ring->capacity);
}
static inline uint8_t *ring_marks(const Ring *ring) {
  return (uint8_t *)(ring->stamps + 2 * (size_t)ring->capacity);
}
// They follow the marks, so they are not aligned.
static inline uint8_t *ring_identity(const Ring *ring, size_t slot) {
  return ring_marks(ring) + ring->capacity + slot * sizeof(uint64_t);
}
// Wraps a slot number that is less than twice the capacity.
static inline uint16_t ring_slot(const Ring *ring, uint32_t slot) {
  return (uint16_t)(slot >= ring->capacity ? slot - ring->capacity : slot);
}
// How many wavelets have left it.
static inline uint64_t ring_taken(const Ring *ring) {
  return (uint64_t)ring->laps * ring->capacity + ring->head;
}

// When its first wavelet can leave, and when it can take another: NEVER if it is empty, or full.
static inline Time ring_arrival(const Ring *ring) {
  return ring->count ? ring->stamps[ring->head] : NEVER;
}
static inline Time ring_room(const Ring *ring) {
  return ring->count < ring->capacity ? ring->stamps[ring->tail] : NEVER;
}
static inline Mark ring_mark(const Ring *ring, size_t slot) {
  return (Mark)(ring_marks(ring)[slot] & ~HAS_IDENTITY);
}

static inline Mark ring_first_mark(const Ring *ring) {
  return ring->marked ? ring_mark(ring, ring->head) : MARK_DATA;
}

static inline bool ring_first_is_plain(const Ring *ring) {
  return !ring->marked || !ring_marks(ring)[ring->head];
}

// These two follow the writing of `count` slots and their stamps.
static inline void ring_move_tail(Ring *ring, uint32_t count) {
  ring->tail = ring_slot(ring, ring->tail + count);
  ring->count += count;
}

static inline void ring_move_head(Ring *ring, uint32_t count) {
  uint32_t head = ring->head + count;
  if (head >= ring->capacity) {
    head -= ring->capacity;
    ring->laps++;
  }
  ring->head = (uint16_t)head;
  ring->count -= count;
}

// For plain wavelets. They tell no listener.
static inline void ring_put_data(Ring *ring, uint32_t bits, Time now) {
  ring->stamps[ring->tail] = now + ring->latency;
  ring_bits(ring)[ring->tail] = bits;
  ring_move_tail(ring, 1);
}

static inline uint32_t ring_take_data(Ring *ring, Time now) {
  uint32_t bits = ring_bits(ring)[ring->head];
  ring->stamps[ring->head] = now + ring->credit;
  ring_move_head(ring, 1);
  return bits;
}

static inline Wavelet ring_wavelet(const Ring *ring, size_t slot) {
  Wavelet wavelet = {.bits = ring_bits(ring)[slot]};
  if (!ring->marked) return wavelet;
  wavelet.mark = ring_mark(ring, slot);
  if (ring_marks(ring)[slot] & HAS_IDENTITY)
    memcpy(&wavelet.identity, ring_identity(ring, slot), sizeof wavelet.identity);
  return wavelet;
}

static inline Wavelet ring_first(const Ring *ring) {
  return ring_wavelet(ring, ring->head);
}

static inline void ring_push(Band *band, Ring *ring, Wavelet wavelet, Time now) {
  if (wavelet.mark != MARK_DATA || wavelet.identity) {
    ring_marks(ring)[ring->tail] = wavelet.mark | (wavelet.identity ? HAS_IDENTITY : 0);
    ring->marked++;
  }
  if (wavelet.identity) memcpy(ring_identity(ring, ring->tail), &wavelet.identity, sizeof wavelet.identity);
  ring_put_data(ring, wavelet.bits, now);
  TELL(band, pushed, ring);
}

static inline Wavelet ring_pop(Band *band, Ring *ring, Time now) {
  Wavelet wavelet = ring_first(ring);
  if (!ring_first_is_plain(ring)) {
    ring_marks(ring)[ring->head] = MARK_DATA;
    ring->marked--;
  }
  ring_take_data(ring, now);
  TELL(band, popped, ring);
  return wavelet;
}

Ring *ring_new(Band *band, BufferName name, uint32_t capacity, uint32_t latency, uint32_t credit);
// The same, with the size and the delays that the machine gives a buffer of that name.
Ring *ring_for_buffer(Band *band, BufferName name);
void ring_rebase(Ring *ring, Time by);
