// Keeps the feeds' wavelets, and hands them to the machine.
#include "script/script.h"

#include "machine/fabric/gate.h"

void script_init(Script *script, Diagnostics *diagnostics) {
  *script = (Script){.edge = {.arena = &script->arena}, .spool = {.diagnostics = diagnostics}};
}

void script_clear(Script *script) {
  spool_close(&script->spool);
  arena_free(&script->arena);
  script_init(script, script->spool.diagnostics);
}

const OpenPort *script_open_port(Script *script, HostPort port, uint64_t opened, uint64_t wavelets) {
  VEC_PUSH(&script->arena, script->feeds, (Feed){.queued = wavelets});
  return edge_add(&script->edge, port, opened);
}

void script_feed(Script *script, uint32_t feed, Mark mark, const uint16_t *words, size_t wavelets,
                 uint64_t ready) {
  Feed *own = &script->feeds.items[feed];
  own->had_more = false;
  if (wavelets == 0) return;
  VEC_PUSH(&script->arena, own->batches,
           (Batch){own->queued, wavelets, ready, spool_append(&script->spool, words, 2 * wavelets), mark});
  own->queued += wavelets;
}

// How many of the feed's batches end before that wavelet.
static size_t batches_before(const Feed *feed, uint64_t wavelet) {
  size_t low = 0, high = feed->batches.count;
  while (low < high) {
    size_t middle = (low + high) / 2;
    const Batch *batch = &feed->batches.items[middle];
    if (batch->first + batch->count <= wavelet)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

const Batch *script_batch(const Script *script, uint32_t feed, uint64_t wavelet) {
  const Feed *own = &script->feeds.items[feed];
  size_t index = batches_before(own, wavelet);
  return index < own->batches.count ? &own->batches.items[index] : NULL;
}

size_t script_read(Script *script, const Batch *batch, uint64_t wavelet, size_t most, uint32_t *bits) {
  uint64_t skipped = wavelet - batch->first;
  size_t count = batch->count - skipped < most ? batch->count - skipped : most;
  spool_read(&script->spool, batch->at + 2 * skipped, (uint16_t *)bits, 2 * count);
  return count;
}

// The wavelets are read straight into the ring's free slots, up to where those wrap.
static void fill_ring(Script *script, Band *band, const Gate *gate, Time now) {
  Ring *ring = gate->ring;
  uint16_t before = ring->count;
  while (ring->count < ring->capacity) {
    uint64_t wavelet = gate->wavelets + ring->count;
    const Batch *batch = script_batch(script, gate->open->number, wavelet);
    if (!batch || batch->ready > band_cycle(band, now)) break;
    size_t room = ring->capacity - (ring->count > ring->tail ? ring->count : ring->tail);
    size_t count = script_read(script, batch, wavelet, room, ring_bits(ring) + ring->tail);
    for (size_t slot = ring->tail; slot < ring->tail + count; slot++) ring->stamps[slot] = now;
    memset(ring_marks(ring) + ring->tail, batch->mark, count);
    if (batch->mark != MARK_DATA) ring->marked += count;
    ring_move_tail(ring, (uint32_t)count);
  }
  if (ring->count > before) TELL(band, pushed, ring, now);
}

void script_lay_ready(Script *script, Bands bands, Time now) {
  VEC_EACH (band, bands)
    VEC_EACH (gate, (*band)->gates)
      if (*gate && (*gate)->open->port.kind == PORT_FEED) fill_ring(script, *band, *gate, now);
}

// The spool is in the order of time, so only its start can go, up to the first word that is still needed.
void script_release(Script *script, const PortEnd *ports) {
  uint64_t needed = script->spool.words;
  VEC_EACH (feed, script->feeds) {
    size_t given = batches_before(feed, ports[feed - script->feeds.items].wavelets);
    feed->batches.count -= given;
    if (given) memmove(feed->batches.items, feed->batches.items + given, feed->batches.count * sizeof(Batch));
    if (feed->batches.count && feed->batches.items->at < needed) needed = feed->batches.items->at;
  }
  spool_release(&script->spool, needed);
}
