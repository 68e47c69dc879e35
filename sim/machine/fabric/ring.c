// Making rings, and moving their stamps to a new epoch.
#include "machine/fabric/ring.h"

enum { SLOT_BYTES = sizeof(Time) + sizeof(uint32_t) + sizeof(uint8_t) };

static Ring *make(Band *band, Part part, BufferName name, uint32_t capacity, uint32_t latency,
                  uint32_t credit) {
  bool has_identities = band->observer->traced || band->observer->sanitize;
  size_t bytes = sizeof(Ring) + capacity * (SLOT_BYTES + (has_identities ? sizeof(uint64_t) : 0));
  Ring *ring = band_allocate(band, part, name.tile, bytes);
  *ring = (Ring){.capacity = (uint16_t)capacity,
                 .latency = (uint16_t)latency,
                 .credit = (uint16_t)credit,
                 .taker = name.color,
                 .name = name};
  for (uint32_t slot = 0; slot < capacity; slot++) ring->stamps[slot] = LONG_AGO;
  return ring;
}

Ring *ring_new(Band *band, BufferName name, uint32_t capacity, uint32_t latency, uint32_t credit) {
  return make(band, PART_RING, name, capacity, latency, credit);
}

Ring *ring_for_buffer(Band *band, BufferName name) {
  BufferShape shape = buffer_shape(band->layout, name);
  return make(band, name.port == PORT_C || name.port == PORT_NONE ? PART_QUEUE : PART_RING, name, shape.depth,
              shape.latency, shape.credit);
}

void ring_rebase(Ring *ring, Time by) {
  for (size_t slot = 0; slot < ring->capacity; slot++)
    ring->stamps[slot] = time_rebased(ring->stamps[slot], by);
}
