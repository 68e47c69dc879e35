// Loads a band from the image, and moves its epoch.
#include "band.h"

#include "core/memory.h"
#include "core/record.h"
#include "fabric/router.h"

#include <string.h>

static void lay_words(Band *band, Core *core, uint16_t address, const uint16_t *words, size_t count) {
  if (address + count <= core->owned)
    memcpy(core->memory + address, words, count * sizeof *words);
  else
    for (size_t i = 0; i < count; i++) memory_poke(band, core, (uint16_t)(address + i), words[i]);
}

typedef struct Loader {
  Arena scratch;
  VEC(const Blob *) * blobs; // by region
  uint64_t *tiles_seen;      // by region
  const Symbol ***symbols;   // by patch, for each blob of its region; NULL until needed
} Loader;

static void lay_blobs(Band *band, Loader *loader, Core *core) {
  const Patch *patch = layout_patch(band->layout, core->tile);
  size_t count = loader->blobs[patch->region].count;
  const Blob **blobs = loader->blobs[patch->region].items;
  const Symbol ***symbols = &loader->symbols[band->layout->patches[core->tile]];
  if (!*symbols) {
    *symbols = ARENA_ARRAY(&loader->scratch, const Symbol *, count);
    for (size_t i = 0; i < count; i++) (*symbols)[i] = kernel_symbol(core->program->kernel, blobs[i]->symbol);
  }
  for (size_t i = 0; i < count; i++) {
    size_t words = symbol_words((*symbols)[i]);
    uint64_t first = blobs[i]->uniform ? 0 : loader->tiles_seen[patch->region] * words;
    if (words > 0) lay_words(band, core, (*symbols)[i]->address, blobs[i]->words + first, words);
  }
}

static void load_cores(Band *band) {
  const Image *image = band->layout->image;
  Loader loader = {0};
  loader.blobs = arena_alloc(&loader.scratch, image->regions.count * sizeof *loader.blobs);
  loader.tiles_seen = ARENA_ARRAY(&loader.scratch, uint64_t, image->regions.count);
  loader.symbols = ARENA_ARRAY(&loader.scratch, const Symbol **, image->patches.count);
  VEC_EACH (blob, image->blobs) VEC_PUSH(&loader.scratch, loader.blobs[blob->region], blob);
  Ring *no_input = ring_new(band, 0, band->machine->ramp_in.latency, 0);
  for (uint32_t tile = 0; tile < band->end_tile; tile++) {
    const Program *program = layout_program(band->layout, tile);
    if (program && band_holds(band, tile)) {
      Core *core = core_new(band, tile, program, no_input);
      band->cores[tile - band->first_tile] = core;
      VEC_EACH (preset, program->kernel->presets) memory_poke(band, core, preset->address, preset->value);
      lay_blobs(band, &loader, core);
      schedule_wake(&band->schedule, &core->actor);
    }
    if (program) loader.tiles_seen[layout_patch(band->layout, tile)->region]++;
  }
  arena_free(&loader.scratch);
}

static void prepare_profile(Band *band) {
  const Image *image = band->layout->image;
  band->tile_cycles = ARENA_ARRAY(&band->arena, TileCycles, band->end_tile - band->first_tile);
  band->instruction_cycles = ARENA_ARRAY(&band->arena, Cycles *, image->kernels.count);
  for (size_t i = 0; i < image->kernels.count; i++)
    band->instruction_cycles[i] =
        ARENA_ARRAY(&band->arena, Cycles, image->kernels.items[i].code.count / 2 + 1);
}

void band_load(Band *band, const Layout *layout, size_t index, const Observer *observer, bool is_reference,
               Caution caution) {
  *band = (Band){.synced = -1,
                 .machine = layout->machine,
                 .layout = layout,
                 .first_tile = layout->band_starts[index],
                 .end_tile = layout->band_starts[index + 1],
                 .tiles = {.arena = &band->arena},
                 .stages = {.arena = &band->arena},
                 .rings = {.arena = &band->arena},
                 .nobody = actor_new(ACTOR_CROSSING, 0),
                 .is_reference = is_reference,
                 .caution = caution,
                 .learnt = caution,
                 .fault = NEVER,
                 .first_mail = NEVER,
                 .observer = observer,
                 .observed = observer->profile || observer->trace};
  band->nobody.queued = true;
  size_t tiles = band->end_tile - band->first_tile;
  band->cores = ARENA_ARRAY(&band->arena, Core *, tiles);
  band->routers = ARENA_ARRAY(&band->arena, Router *, tiles);
  band->block_rows = (uint32_t)(tiles / layout->width + BLOCK_ROWS - 1) / BLOCK_ROWS;
  schedule_init(&band->schedule, &band->arena, tiles ? band_block(band, band->end_tile - 1) + 2U : 1);
  if (observer->profile) prepare_profile(band);
  load_cores(band);
  for (size_t i = 0; i < tiles; i++)
    for (unsigned queues = band->cores[i] ? band->cores[i]->program->outputs : 0; queues;
         queues &= queues - 1)
      core_connect_output(band, band->cores[i], (uint8_t)__builtin_ctz(queues));
}

static void rebase_actor(Actor *actor, Time by) {
  actor->clock = later(time_rebased(actor->clock, by), 0);
  actor->due = NEVER;
}

static void rebase_core(Band *band, Core *core, Time by) {
  rebase_actor(&core->actor, by);
  if (time_rebased(core->free_at, by) == LONG_AGO)
    core_extras(band, core)->free_since = core_free_since(band, core);
  core->free_at = time_rebased(core->free_at, by);
  core->turn_end = time_rebased(core->turn_end, by);
}

static void rebase_router(Band *band, Router *router, Time by) {
  rebase_actor(&router->actor, by);
  router->hold = time_rebased(router->hold, by);
  for (uint32_t colors = router->colors; colors; colors &= colors - 1) {
    Stage *stage = router->stages[__builtin_ctz(colors)];
    rebase_actor(&stage->actor, by);
    stage_forget(stage);
    schedule_wake(&band->schedule, &stage->actor);
    stage->acted = time_rebased(stage->acted, by);
    stage->promised = time_rebased(stage->promised, by);
    stage->torn_down_at = time_rebased(stage->torn_down_at, by);
  }
}

void band_rebase(Band *band, Time by) {
  schedule_clear(&band->schedule);
  for (uint32_t tile = band->first_tile; tile < band->end_tile; tile++) {
    if (band_core(band, tile)) rebase_core(band, band_core(band, tile), by);
    if (band_router(band, tile)) rebase_router(band, band_router(band, tile), by);
  }
  EACH_RING (ring, band)
    for (size_t slot = 0; slot < ring->capacity; slot++)
      ring->stamps[slot] = time_rebased(ring->stamps[slot], by);
  band->epoch += (uint64_t)by;
  band->floor = 0;
  band->synced = -1;
}
