// Keeps the feeds' wavelets, and hands them to the machine.
#include "script/script.h"

#include "machine/fabric/gate.h"

void script_init(Script *script, Diagnostics *diagnostics) {
  *script = (Script){.edge = {.arena = &script->arena}, .spool = {.diagnostics = diagnostics}};
}

void script_clear(Script *script) {
  spool_close(&script->spool);
  arena_free(&script->action_arena);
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
  for (size_t done = 0; done < 2 * wavelets;) {
    Piece piece = spool_append(&script->spool, words + done, 2 * wavelets - done);
    VEC_PUSH(&script->arena, own->batches, (Batch){own->queued, piece.words / 2, ready, piece.at, mark});
    own->queued += piece.words / 2;
    done += piece.words;
  }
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

Action script_keep_variable(Script *script, uint32_t region, const char *name, const uint16_t *words,
                            size_t count) {
  Action action = {.variable = arena_strdup(&script->action_arena, name), .region = region};
  for (size_t done = 0; done < count;) {
    Piece piece = spool_append(&script->spool, words + done, count - done);
    VEC_PUSH(&script->action_arena, action.pieces, piece);
    done += piece.words;
  }
  return action;
}

void script_read_variable(Script *script, const Action *action, uint16_t *words) {
  VEC_EACH (piece, action->pieces) {
    spool_read(&script->spool, piece->at, words, piece->words);
    words += piece->words;
  }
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
  if (ring->count > before) TELL(band, pushed, ring);
}

void script_lay_ready(Script *script, Bands bands, Time now) {
  VEC_EACH (band, bands)
    VEC_EACH (gate, (*band)->gates)
      if (*gate && (*gate)->open->port.kind == PORT_FEED) fill_ring(script, *band, *gate, now);
}

static void release_batches(Spool *spool, Feed *feed, size_t given) {
  if (given == 0) return;
  for (const Batch *batch = feed->batches.items; batch < feed->batches.items + given; batch++)
    spool_release(spool, (Piece){batch->at, (uint32_t)(2 * batch->count)});
  feed->batches.count -= given;
  memmove(feed->batches.items, feed->batches.items + given, feed->batches.count * sizeof(Batch));
}

void script_release(Script *script, const PortEnd *ports) {
  VEC_EACH (feed, script->feeds)
    release_batches(&script->spool, feed, batches_before(feed, ports[feed - script->feeds.items].wavelets));
  VEC_EACH (action, script->actions) {
    VEC_EACH (piece, action->pieces) spool_release(&script->spool, *piece);
    script->acted = action->cycle;
  }
  arena_free(&script->action_arena);
  memset(&script->actions, 0, sizeof script->actions);
}
