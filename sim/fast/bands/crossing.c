// A letter is a ring's name and a count, and then for each slot its stamp and, if it was filled, its bits,
// its mark and any identity. The receiving side of a ring is made when its first letter comes.
#include "fast/bands/crossing.h"

#include "fast/bands/cut.h"
#include "fast/routers/channel.h"

typedef struct Crossing {
  Actor actor;
  Ring *ring;
  size_t other_band;
  bool sends;
  uint16_t known; // the wavelets that the ring held when the other band was last told
} Crossing;

enum { FILLED_BIT = 1 << 16 };

static void listen_to(const Crossing *crossing) {
  if (crossing->sends)
    fast_ring(crossing->ring)->awaited = 1;
  else
    ring_await_room(crossing->ring);
}

static Crossing *add_crossing(FastBand *fast, Ring *ring, uint32_t other_tile, bool sends) {
  Crossing *crossing = pool_alloc(&fast->band.pool, sizeof *crossing);
  // Mail leaves only at a meeting, so crossings have the last block to themselves.
  *crossing = (Crossing){.actor = actor_new(ACTOR_CROSSING, (uint16_t)(fast->schedule.block_count - 1)),
                         .ring = ring,
                         .other_band = cut_band_of(fast->layout, other_tile),
                         .sends = sends};
  FastRing *ends = fast_ring(ring);
  *(sends ? &ends->consumer : &ends->producer) = &crossing->actor;
  listen_to(crossing);
  if (sends) VEC_PUSH(&fast->band.arena, fast->sent_copies, ring);
  return crossing;
}

static Crossing *open_crossing(FastBand *fast, BufferName name) {
  Band *band = &fast->band;
  bool is_here = band_holds(band, name.tile);
  PathStep end;
  if (name.port == PORT_C && path_end(fast, name, &end))
    return add_crossing(fast, channel_new(fast, name, &end), is_here ? end.tile : name.tile, is_here);
  if (!is_here) return add_crossing(fast, ring_for_buffer(band, name), name.tile, true);
  return add_crossing(fast, buffer_ring(band, name), buffer_sender(band->layout, name), false);
}

static Crossing *crossing_named(FastBand *fast, BufferName name) {
  uint32_t key = buffer_key(name);
  Crossing *crossing = table_get(&fast->crossings, &key, sizeof key);
  if (crossing) return crossing;
  crossing = open_crossing(fast, name);
  table_put(&fast->band.arena, &fast->crossings, &key, sizeof key, crossing);
  return crossing;
}

Ring *crossing_ring(FastBand *fast, BufferName name) {
  return crossing_named(fast, name)->ring;
}

void crossing_agree(FastBand *fast, BufferName name) {
  Crossing *crossing = crossing_named(fast, name);
  crossing->known = crossing->ring->count;
}

void crossing_run(FastBand *fast, Actor *actor) {
  Crossing *crossing = (Crossing *)actor;
  Ring *ring = crossing->ring;
  Mail *mail = &fast->outbox[crossing->other_band];
  uint32_t count = crossing->sends ? ring->count - crossing->known : crossing->known - ring->count;
  uint32_t slot = ring_slot(ring, (crossing->sends ? ring->tail : ring->head) + ring->capacity - count);
  fast->first_mail = earlier(fast->first_mail, ring->stamps[slot]);
  VEC_PUSH(&fast->band.arena, *mail, buffer_key(ring->name));
  VEC_PUSH(&fast->band.arena, *mail, count | (crossing->sends ? FILLED_BIT : 0));
  for (; count > 0; count--, slot = ring_slot(ring, slot + 1)) {
    VEC_PUSH(&fast->band.arena, *mail, (uint32_t)ring->stamps[slot]);
    if (!crossing->sends) continue;
    Wavelet wavelet = ring_wavelet(ring, slot);
    VEC_PUSH(&fast->band.arena, *mail, wavelet.bits);
    VEC_PUSH(&fast->band.arena, *mail, ring_marks(ring)[slot]);
    if (!wavelet.identity) continue;
    VEC_PUSH(&fast->band.arena, *mail, (uint32_t)wavelet.identity);
    VEC_PUSH(&fast->band.arena, *mail, (uint32_t)(wavelet.identity >> 32));
  }
  crossing->known = ring->count;
  listen_to(crossing);
}

void crossing_deliver(FastBand *fast, const uint32_t *words, size_t count) {
  for (size_t at = 0; at < count;) {
    Crossing *crossing = crossing_named(fast, buffer_named(words[at]));
    Ring *ring = crossing->ring;
    uint32_t header = words[at + 1];
    at += 2;
    for (uint32_t slots = header % FILLED_BIT; slots > 0; slots--) {
      Time stamp = (Time)words[at++];
      if (header & FILLED_BIT) {
        bool has_identity = words[at + 1] & HAS_IDENTITY;
        Wavelet wavelet = {words[at], (Mark)(words[at + 1] & ~HAS_IDENTITY),
                           has_identity ? words[at + 2] | (uint64_t)words[at + 3] << 32 : 0};
        ring_push(&fast->band, ring, wavelet, stamp - ring->latency);
        at += has_identity ? 4 : 2;
      } else {
        ring_pop(&fast->band, ring, stamp - ring->credit);
      }
    }
    crossing->known = ring->count;
  }
}
