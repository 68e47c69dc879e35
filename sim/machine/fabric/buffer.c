// From rings to Buffers, and back.
#include "machine/fabric/buffer.h"

#include "machine/core/core.h"
#include "machine/fabric/router.h"

bool buffer_is_clear(const Buffer *buffer) {
  for (int i = 0; i < DEEPEST_BUFFER; i++)
    if (buffer->waits[i]) return false;
  return buffer->count == 0;
}

static Buffer buffer_of(const Ring *ring, Time now) {
  Buffer buffer = {.name = ring->name, .count = (uint8_t)ring->count};
  for (uint32_t i = 0; i < ring->capacity; i++) {
    uint16_t slot = ring_slot(ring, ring->head + i);
    buffer.waits[i] = countdown_to(ring->stamps[slot], now);
    if (i >= ring->count) continue;
    buffer.marks[i] = ring_marks(ring)[slot];
    buffer.bits[i] = ring_bits(ring)[slot];
  }
  return buffer;
}

void buffer_visit_ring(void *context, Band *band, Ring *ring) {
  (void)band;
  const BufferVisit *visit = context;
  if (ring->count == 0 && visit->visitor->skips_empty) return;
  Buffer buffer = buffer_of(ring, visit->now);
  if (!buffer_is_clear(&buffer)) visit->visitor->buffer(visit->visitor->context, &buffer);
}

void ring_append(Ring *ring, uint32_t bits, Mark mark, Time stamp) {
  ring_marks(ring)[ring->tail] = mark;
  ring->marked += mark != MARK_DATA;
  ring_put_data(ring, bits, stamp - ring->latency);
}

void buffer_put(const Buffer *buffer, Ring *ring, Time now) {
  for (uint32_t i = 0; i < ring->capacity; i++) {
    Time stamp = countdown_stamp(buffer->waits[i], now);
    if (i < buffer->count)
      ring_append(ring, buffer->bits[i], (Mark)buffer->marks[i], stamp);
    else
      ring->stamps[i] = stamp;
  }
}

Ring *buffer_ring(Band *band, BufferName name) {
  if (name.port == PORT_NONE) return core_input_ring(band, band_core(band, name.tile), name.color);
  return router_arrivals(band, router_at(band, name.tile), (Port)name.port, name.color);
}
