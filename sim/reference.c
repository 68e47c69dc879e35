// The reference engine, which is the definition of the machine's timing. In each cycle it goes through every
// tile. The router makes its moves, and then the core makes a step if it is free and has a thread that is
// ready. Some steps take no time, so it may make several. The host's ports come last. Cycles in which nothing
// can happen are skipped.
//
// It has one band. Among ranks the first has all of the tiles, and the others only keep it company.
#include "engine.h"
#include "machine/core/transfer.h"
#include "machine/fabric/gate.h"
#include "machine/fabric/router.h"
#include "sanitize/sanitizer.h"

typedef struct Reference {
  Engine engine;
  Band band, *bands[1];
} Reference;

// The first thread in turn that is ready at `now`, or -1. `*next` is lowered to when one will be.
static int ready_thread(const Band *band, const Core *core, Time now, Time *next) {
  for (unsigned threads = core_threads(core); threads;) {
    int thread = core_first_of(core, threads);
    Ring *lacking = NULL;
    Time ready = later(core_ready(band, core, thread, &lacking), core->free_at);
    if (ready <= now) return thread;
    *next = earlier(*next, ready);
    threads &= ~(1U << thread);
  }
  return -1;
}

static void run_cycle(Band *band, Time now) {
  for (uint32_t tile = band->first_tile; tile < band->end_tile; tile++) {
    Router *router = band_router(band, tile);
    if (router) router_tick(band, router, router->colors, now);
    Core *core = band_core(band, tile);
    while (core && core->free_at <= now && !core->faulted) {
      Time next = NEVER;
      int thread = ready_thread(band, core, now, &next);
      if (thread < 0) break;
      (band->witness ? sanitizer_step : core_step)(band, core, thread, now);
    }
  }
  VEC_EACH (inlet, band->inlets) inlet_tick(band, *inlet, now);
  VEC_EACH (gate, band->gates)
    if (*gate && !(*gate)->inlet) gate_drain(band, *gate);
}

// The first cycle from `now` on in which anything happens.
static Time next_cycle(Band *band, Time now) {
  Time next = NEVER;
  for (uint32_t tile = band->first_tile; tile < band->end_tile && next > now; tile++) {
    const Core *core = band_core(band, tile);
    if (core && ready_thread(band, core, now, &next) >= 0) return now;
    EACH_STAGE (stage, band_router(band, tile)) next = earlier(next, stage_next_time(band, stage));
  }
  VEC_EACH (inlet, band->inlets) next = earlier(next, inlet_next_time(*inlet));
  return later(next, now);
}

static Band *band_of(Engine *engine) {
  return engine->bands.items[0];
}

// A fault ends the run with its cycle.
static Advance advance(Engine *engine, Time from, Time limit) {
  Band *band = band_of(engine);
  Time now = next_cycle(band, from);
  for (; now < limit && band->fault == NEVER; now = next_cycle(band, now + 1)) run_cycle(band, now);
  const Ranks *ranks = engine->setup.ranks;
  Time fault = (Time)ranks_least(ranks, band->fault);
  return (Advance){STANDING_SOUND, fault, (Time)ranks_least(ranks, now)};
}

// ---- The rest only passes calls on to the band.

static void close_engine(Engine *engine) {
  band_free(band_of(engine));
}

static void load(Engine *engine, bool with_data) {
  band_free(band_of(engine));
  band_init(band_of(engine), engine->setup.layout, engine->first_tile, engine->end_tile,
            engine->setup.observer, NULL);
  band_load(band_of(engine), with_data);
  if (engine->setup.observer->sanitize) sanitizer_attach(band_of(engine));
}

static Standing put_buffers(Engine *engine, Buffers buffers) {
  Band *band = band_of(engine);
  VEC_EACH (buffer, buffers)
    if (band_holds(band, buffer->name.tile)) buffer_put(buffer, buffer_ring(band, buffer->name), 0);
  return STANDING_SOUND;
}

static Time last_activity(Engine *engine) {
  return band_last_activity(band_of(engine));
}

static void rebase(Engine *engine, Time by) {
  band_rebase(band_of(engine), by);
}

static void each_buffer(Engine *engine, Time now, const BufferVisitor *visitor) {
  band_each_ring(band_of(engine), buffer_visit_ring, &(BufferVisit){visitor, now});
}

Engine *reference_engine_open(Arena *arena, EngineSetup setup) {
  enum { TILE_CYCLES_IN_A_WINDOW = 1 << 20 };
  static const EngineMethods methods = {.name = "reference",
                                        .load = load,
                                        .put_buffers = put_buffers,
                                        .advance = advance,
                                        .last_activity = last_activity,
                                        .rebase = rebase,
                                        .each_buffer = each_buffer,
                                        .close = close_engine};
  uint32_t tiles = setup.layout->tile_count;
  Time window = later((Time)(TILE_CYCLES_IN_A_WINDOW / tiles), 1);
  Reference *reference = ARENA_NEW(arena, Reference);
  reference->bands[0] = &reference->band;
  reference->engine = (Engine){.methods = &methods,
                               .setup = setup,
                               .first_tile = ranks_is_first(setup.ranks) ? 0 : tiles,
                               .end_tile = tiles,
                               .bands = {reference->bands, 1},
                               .window = window,
                               .longest_window = window};
  return &reference->engine;
}
