// What one of the machine's buffers holds between two cycles, as a plain value. A snapshot and a report are
// made from these, so neither depends on the rings that an engine chose to keep.
#pragma once

#include "machine/fabric/ring.h"

enum { DEEPEST_BUFFER = 8 }; // but for a wire's

// A stamp as it matters from some cycle on: 0 if it is before that cycle, and otherwise 1 + the cycles to go.
typedef uint16_t Countdown;

typedef struct BufferSlot {
  uint32_t bits;
  Countdown wait;
  uint8_t mark;
} BufferSlot;

typedef struct Buffer {
  BufferName name;
  uint16_t depth, count;
  BufferSlot *slots; // the wavelets in order, and then the free slots in order
} Buffer;

typedef struct Buffers {
  const Buffer *items; // by buffer_key
  size_t count;
  const size_t *starts; // each tile's first, and then their count
} Buffers;

static inline Countdown countdown_to(Time stamp, Time now) {
  return stamp < now ? 0 : (Countdown)(stamp - now + 1);
}
static inline Time countdown_stamp(Countdown countdown, Time now) {
  return countdown ? now + countdown - 1 : LONG_AGO;
}

// True if it holds no wavelet and all of its slots are free, as at power-on.
bool buffer_is_clear(const Buffer *buffer);
// The ring is new, and has the buffer's depth.
void buffer_put(const Buffer *buffer, Ring *ring, Time now);
// Adds a wavelet with the stamp that it is to have. It tells no listener.
void ring_append(Ring *ring, uint32_t bits, Mark mark, Time stamp);

// The band's own ring for a buffer on one of its tiles. It is made if there is none yet.
Ring *buffer_ring(Band *band, BufferName name);

typedef struct BufferVisitor {
  // Gets each buffer that is not clear. It may lie on a tile of another band, and lasts only for the call.
  void (*buffer)(void *context, const Buffer *buffer);
  // Gets the traffic that no stage has counted. The sums wrap, so a count may take some away.
  void (*traffic)(void *context, Traffic traffic);
  void *context;
  bool skips_empty; // buffers that hold no wavelet may be left out too
} BufferVisitor;

typedef struct BufferVisit {
  const BufferVisitor *visitor;
  Time now;
} BufferVisit;

// For band_each_ring, with a BufferVisit: gives the visitor the ring's buffer.
void buffer_visit_ring(void *context, Band *band, Ring *ring);
