// A letter is a ring's name and a count, and then for each slot its stamp and, if it was filled, its bits and
// its mark. The receiving side of a ring is made when its first letter comes.
#include "fabric/crossing.h"

#include "fabric/channel.h"
#include "fabric/router.h"

typedef struct Crossing {
  Actor actor;
  Ring *ring;
  size_t other_band;
  bool sends;
  uint16_t known; // the wavelets that the ring held when the other band was last told
} Crossing;

enum { FILLED_BIT = 1 << 16 };

static uint32_t name_of(const Ring *ring) {
  return (uint32_t)ring->tile << 8 | (uint32_t)ring->port << 5 | ring->color;
}

static Crossing *add_crossing(Band *band, Ring *ring, uint32_t other_tile, bool sends) {
  Crossing *crossing = pool_alloc(&band->tiles, sizeof *crossing);
  // Mail leaves only when the band has run dry, so crossings have the last block to themselves.
  *crossing = (Crossing){.actor = actor_new(ACTOR_CROSSING, (uint16_t)(band->schedule.block_count - 1)),
                         .ring = ring,
                         .other_band = layout_band(band->layout, other_tile),
                         .sends = sends};
  *(sends ? &ring->consumer : &ring->producer) = &crossing->actor;
  *(sends ? &ring->consumer_waits : &ring->producer_waits) = true;
  uint32_t name = name_of(ring);
  table_put(&band->arena, &band->crossings, &name, sizeof name, crossing);
  return crossing;
}

void crossing_send_from(Band *band, Ring *ring, uint32_t destination) {
  add_crossing(band, ring, destination, true);
}

Ring *crossing_open_port(Band *band, uint32_t tile, Port port, uint8_t color) {
  Ring *ring =
      ring_new(band, band->machine->port_depth, band->machine->hop.latency, band->machine->hop.credit);
  ring_name(ring, tile, port, color);
  crossing_send_from(band, ring, tile);
  return ring;
}

static Crossing *accept(Band *band, uint32_t name) {
  uint32_t tile = name >> 8;
  Port port = (Port)(name >> 5 & 7);
  uint8_t color = name & 31;
  if (port == PORT_C) return add_crossing(band, channel_accept(band, tile, color), tile, false);
  return add_crossing(band, router_arrivals(band, router_at(band, tile), port, color),
                      layout_neighbour(band->layout, tile, port), false);
}

void crossing_run(Band *band, Actor *actor) {
  Crossing *crossing = (Crossing *)actor;
  Ring *ring = crossing->ring;
  Mail *mail = &band->outbox[crossing->other_band];
  uint32_t count = crossing->sends ? ring->count - crossing->known : crossing->known - ring->count;
  uint32_t slot = ring_slot(ring, (crossing->sends ? ring->tail : ring->head) + ring->capacity - count);
  band->first_mail = earlier(band->first_mail, ring->stamps[slot]);
  VEC_PUSH(&band->arena, *mail, name_of(ring));
  VEC_PUSH(&band->arena, *mail, count | (crossing->sends ? FILLED_BIT : 0));
  for (; count > 0; count--, slot = ring_slot(ring, slot + 1)) {
    VEC_PUSH(&band->arena, *mail, (uint32_t)ring->stamps[slot]);
    if (!crossing->sends) continue;
    VEC_PUSH(&band->arena, *mail, ring_bits(ring)[slot]);
    VEC_PUSH(&band->arena, *mail, ring_marks(ring)[slot]);
  }
  crossing->known = ring->count;
  *(crossing->sends ? &ring->consumer_waits : &ring->producer_waits) = true;
}

void crossing_deliver(Band *band, const uint32_t *words, size_t count) {
  for (size_t at = 0; at < count;) {
    Crossing *crossing = table_get(&band->crossings, &words[at], sizeof *words);
    if (!crossing) crossing = accept(band, words[at]);
    Ring *ring = crossing->ring;
    uint32_t header = words[at + 1];
    at += 2;
    for (uint32_t slots = header % FILLED_BIT; slots > 0; slots--) {
      Time stamp = (Time)words[at++];
      if (header & FILLED_BIT) {
        ring_push(band, ring, (Wavelet){.bits = words[at], .mark = (Mark)words[at + 1]},
                  stamp - ring->latency);
        at += 2;
      } else {
        ring_pop(band, ring, stamp - ring->credit);
      }
    }
    crossing->known = ring->count;
  }
}
