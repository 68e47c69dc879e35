// A snapshot has the machine's own buffers, and knows nothing of channels or bands. So we follow the path
// from each output queue of the fabric, and if it is a channel, fold its buffers into that. Each buffer that
// is left has a ring of its own. A ring that crosses between bands is filled on both sides.
#include "fast/resume.h"

#include "fast/bands/crossing.h"
#include "fast/cores/transfers.h"
#include "fast/guesses.h"
#include "fast/routers/folding.h"
#include "fast/routers/pacing.h"

typedef struct Resumer {
  Arena arena;
  Bands bands;
  FastBand *any; // for what every band knows alike
  Buffers buffers;
  bool *folded; // by buffer
  VEC(Fold) folds;
} Resumer;

// NULL if the tile is another process's.
static FastBand *band_at(const Resumer *resumer, uint32_t tile) {
  Band *band = bands_find(resumer->bands, tile);
  return band ? fast_band(band) : NULL;
}

// NULL if it is clear.
static const Buffer *find_buffer(const Resumer *resumer, BufferName name) {
  for (size_t i = resumer->buffers.starts[name.tile]; i < resumer->buffers.starts[name.tile + 1]; i++)
    if (buffer_key(resumer->buffers.items[i].name) == buffer_key(name)) return &resumer->buffers.items[i];
  return NULL;
}

// ---- Channels

static bool is_torn_down(const Resumer *resumer, uint32_t tile, uint8_t color) {
  const Band *band = bands_find(resumer->bands, tile);
  const Router *router = band ? band_router(band, tile) : NULL;
  return router && router->stages[color] && router->stages[color]->in_teardown;
}

// Lists the path's buffers. False if a command is on it, or has been.
static bool list_folds(Resumer *resumer, BufferName source) {
  resumer->folds.count = 0;
  for (PathStep step = path_start(resumer->any, source);;) {
    const Buffer *buffer = find_buffer(resumer, path_buffer(&step));
    for (int slot = 0; buffer && slot < buffer->count; slot++)
      if (needs_routers(buffer->slots[slot].bits, (Mark)buffer->slots[slot].mark)) return false;
    if (buffer) {
      resumer->folded[buffer - resumer->buffers.items] = true;
      VEC_PUSH(&resumer->arena, resumer->folds, (Fold){step, buffer});
    }
    uint32_t tile = step.tile;
    if (!path_follow(resumer->any, &step)) return true;
    if (is_torn_down(resumer, tile, step.color)) return false;
  }
}

static void ignore_buffer(void *context, const Buffer *buffer) {
  (void)context, (void)buffer;
}

static void take_traffic_away(void *context, Traffic traffic) {
  Band *band = context;
  traffic.wavelets = -traffic.wavelets;
  if (traffic.wavelets) VEC_PUSH(&band->arena, band->ledger.traffic, traffic);
}

static void fold_at_receiver(FastBand *fast, BufferName source, const Folds *folds) {
  Band *band = &fast->band;
  bool crosses = !band_holds(band, source.tile);
  Ring *ring =
      crosses ? crossing_ring(fast, source) : band_core(band, folds->end.tile)->inputs[folds->end.number];
  if (ring == band->no_input) ring = channel_new(fast, source, &folds->end);
  ring = channel_fold(fast, ring, folds);
  if (crosses) crossing_agree(fast, source);
  // The snapshot's traffic has the hops that these wavelets have made, and the channel will count them again.
  if (band->observer->profile)
    channel_unfold(fast, ring, 0, &(BufferVisitor){ignore_buffer, take_traffic_away, band, true});
}

static void resume_path(Resumer *resumer, BufferName source) {
  Folds folds;
  if (!path_end(resumer->any, source, &folds.end)) return;
  if (!list_folds(resumer, source)) guesses_route_color(resumer->any, source.color);
  folds.items = resumer->folds.items;
  folds.count = resumer->folds.count;
  if (resumer->any->spoilt || folds.count == 0) return;
  FastBand *sender = band_at(resumer, source.tile), *receiver = band_at(resumer, folds.end.tile);
  if (receiver) fold_at_receiver(receiver, source, &folds);
  if (!sender || sender == receiver) return;
  channel_fold(sender, crossing_ring(sender, source), &folds);
  crossing_agree(sender, source);
}

// A queue that its kernel does not declare can come into use too.
static void resume_channels(Resumer *resumer, const Layout *layout) {
  for (uint32_t tile = 0; tile < layout->tile_count; tile++) {
    const Program *program = layout_program(layout, tile);
    uint32_t colors = 0;
    for (int queue = 0; program && queue < QUEUE_COUNT; queue++)
      colors |= 1U << program->output_colors[queue];
    for (; colors; colors &= colors - 1)
      resume_path(resumer, (BufferName){tile, PORT_C, __builtin_ctz(colors)});
  }
}

// ---- The rest

static void put_crossing(FastBand *fast, const Buffer *buffer) {
  buffer_put(buffer, crossing_ring(fast, buffer->name), 0);
  crossing_agree(fast, buffer->name);
}

static void resume_buffer(const Resumer *resumer, const Buffer *buffer) {
  BufferName name = buffer->name;
  uint32_t from = buffer_sender(resumer->any->band.layout, name);
  FastBand *sender = band_at(resumer, from), *receiver = band_at(resumer, name.tile);
  if (sender != receiver) {
    if (sender) put_crossing(sender, buffer);
    if (receiver) put_crossing(receiver, buffer);
  } else if (receiver) {
    Ring *ring = buffer_ring(&receiver->band, name);
    buffer_put(buffer, ring, 0);
    for (int slot = 0; slot < buffer->count; slot++)
      guesses_check_wavelet(receiver, ring, buffer->slots[slot].bits, (Mark)buffer->slots[slot].mark);
    if (name.port == PORT_NONE)
      ring_set_consumer(ring, &fast_core(band_core(&receiver->band, name.tile))->actor);
  }
}

static bool wrote_routing(const Core *core) {
  return core && core->extras && core->extras->registers.wrote_routing;
}

static void check_rerouting(FastBand *fast) {
  for (uint32_t tile = fast->band.first_tile; tile < fast->band.end_tile; tile++) {
    const Core *core = band_core(&fast->band, tile);
    if (wrote_routing(core) && !may_reroute(fast, fast_core(core)->program))
      guesses_let_any_tile_reroute(fast);
  }
}

static void resume_transfers(FastBand *fast, uint32_t tile) {
  Core *core = band_core(&fast->band, tile);
  for (unsigned threads = core ? core->live : 0; threads; threads &= threads - 1) {
    transfer_adopt(core, __builtin_ctz(threads));
    transfer_make_room(fast, core, fast_plan(&core->transfers[__builtin_ctz(threads)]), 0);
  }
}

void resume_bands(Bands bands, Buffers buffers) {
  Resumer resumer = {.bands = bands, .any = fast_band(bands.items[0]), .buffers = buffers};
  const Layout *layout = resumer.any->band.layout;
  VEC_EACH (band, bands) check_rerouting(fast_band(*band));
  resumer.folded = ARENA_ARRAY(&resumer.arena, bool, buffers.count);
  resume_channels(&resumer, layout);
  for (size_t i = 0; i < buffers.count && !resumer.any->spoilt; i++)
    if (!resumer.folded[i]) resume_buffer(&resumer, &buffers.items[i]);
  VEC_EACH (band, bands)
    for (uint32_t tile = (*band)->first_tile; tile < (*band)->end_tile; tile++)
      resume_transfers(fast_band(*band), tile);
  VEC_EACH (band, bands) fast_band_start_again(fast_band(*band), 0);
  arena_free(&resumer.arena);
}
