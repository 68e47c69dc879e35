// Making rings, and moving any kind of wavelet through them.
#include "fabric/ring.h"

static size_t bytes_before_identities(size_t capacity) {
  return pool_size(sizeof(Ring) + capacity * (sizeof(Time) + sizeof(uint32_t) + sizeof(uint8_t)));
}

static uint64_t *identities(const Ring *ring) {
  return (uint64_t *)((char *)ring + bytes_before_identities(ring->capacity));
}

size_t ring_bytes(const Ring *ring) {
  return bytes_before_identities(ring->capacity) +
         (ring->has_identities ? ring->capacity * sizeof(uint64_t) : 0);
}

Ring *ring_new(Band *band, uint32_t capacity, uint32_t latency, uint32_t credit) {
  Ring empty = {.producer = &band->nobody,
                .consumer = &band->nobody,
                .capacity = (uint16_t)capacity,
                .latency = (uint16_t)latency,
                .credit = (uint16_t)credit,
                .has_identities = band->observer->trace != NULL};
  Ring *ring = pool_alloc(&band->rings, ring_bytes(&empty));
  *ring = empty;
  return ring;
}

void ring_name(Ring *ring, uint32_t tile, Port port, uint8_t color) {
  ring->tile = tile;
  ring->port = port;
  ring->color = color;
}

Wavelet ring_first(const Ring *ring) {
  return (Wavelet){ring_bits(ring)[ring->head], ring_first_mark(ring),
                   ring->has_identities ? identities(ring)[ring->head] : 0};
}

void ring_push(Band *band, Ring *ring, Wavelet wavelet, Time now) {
  if (wavelet.mark != MARK_DATA) {
    ring_marks(ring)[ring->tail] = wavelet.mark;
    ring->marked++;
  }
  if (ring->has_identities) identities(ring)[ring->tail] = wavelet.identity;
  ring_push_data(band, ring, wavelet.bits, now);
}

Wavelet ring_pop(Band *band, Ring *ring, Time now) {
  Wavelet wavelet = ring_first(ring);
  if (wavelet.mark != MARK_DATA) {
    ring_marks(ring)[ring->head] = MARK_DATA;
    ring->marked--;
  }
  ring_pop_data(band, ring, now);
  return wavelet;
}
