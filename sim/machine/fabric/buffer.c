// From rings to Buffers, and back.
#include "machine/fabric/buffer.h"

#include "machine/core/core.h"
#include "machine/fabric/gate.h"
#include "machine/fabric/router.h"

bool buffer_is_clear(const Buffer *buffer) {
  for (int i = 0; i < buffer->depth; i++)
    if (buffer->slots[i].wait) return false;
  return buffer->count == 0;
}

void buffer_visit_ring(void *context, Band *band, Ring *ring) {
  (void)band;
  const BufferVisit *visit = context;
  if (ring->count == 0 && visit->visitor->skips_empty) return;
  Arena scratch = {0};
  BufferSlot few[DEEPEST_BUFFER];
  Buffer buffer = {ring->name, ring->capacity, ring->count,
                   ring->capacity <= DEEPEST_BUFFER ? few
                                                    : ARENA_ARRAY(&scratch, BufferSlot, ring->capacity)};
  for (uint32_t i = 0; i < ring->capacity; i++) {
    uint16_t slot = ring_slot(ring, ring->head + i);
    buffer.slots[i] = (BufferSlot){i < ring->count ? ring_bits(ring)[slot] : 0,
                                   countdown_to(ring->stamps[slot], visit->now), ring_mark(ring, slot)};
  }
  if (!buffer_is_clear(&buffer)) visit->visitor->buffer(visit->visitor->context, &buffer);
  arena_free(&scratch);
}

void ring_append(Ring *ring, uint32_t bits, Mark mark, Time stamp) {
  ring_marks(ring)[ring->tail] = mark;
  ring->marked += mark != MARK_DATA;
  ring_put_data(ring, bits, stamp - ring->latency);
}

void buffer_put(const Buffer *buffer, Ring *ring, Time now) {
  for (uint32_t i = 0; i < ring->capacity; i++) {
    Time stamp = countdown_stamp(buffer->slots[i].wait, now);
    if (i < buffer->count)
      ring_append(ring, buffer->slots[i].bits, (Mark)buffer->slots[i].mark, stamp);
    else
      ring->stamps[i] = stamp;
  }
}

Ring *buffer_ring(Band *band, BufferName name) {
  if (name.port >= BUFFER_WIRE) return band_gate(band, buffer_port(band->layout, name))->ring;
  if (name.port == PORT_NONE) return core_input_ring(band, band_core(band, name.tile), name.color);
  return router_arrivals(band, router_at(band, name.tile), (Port)name.port, name.color);
}
