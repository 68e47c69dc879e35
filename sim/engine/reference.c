// The cycle-by-cycle engine.
#include "core/transfer.h"
#include "engine/engine.h"
#include "fabric/router.h"

// The first thread in turn that is ready at `now`, or -1. `*next` is lowered to when one will be.
static int ready_thread(const Band *band, const Core *core, Time now, Time *next) {
  for (unsigned threads = core_threads(core); threads;) {
    int thread = core_first_of(core, threads);
    Ring *lacking = NULL;
    Time ready = later(core_ready(band, core, thread, &lacking), core->actor.clock);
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
    while (core && core->actor.clock <= now) {
      Time next = NEVER;
      int thread = ready_thread(band, core, now, &next);
      if (thread < 0) break;
      core_step(band, core, thread, now);
    }
  }
}

// The first cycle from `now` on in which anything happens.
static Time next_cycle(Band *band, Time now) {
  Time next = NEVER;
  for (uint32_t tile = band->first_tile; tile < band->end_tile && next > now; tile++) {
    const Core *core = band_core(band, tile);
    if (core && ready_thread(band, core, now, &next) >= 0) return now;
    const Router *router = band_router(band, tile);
    for (uint32_t colors = router ? router->colors : 0; colors; colors &= colors - 1)
      next = earlier(next, stage_next_time(band, router->stages[__builtin_ctz(colors)]));
  }
  return later(next, now);
}

Time reference_advance(Band *band) {
  Time now = next_cycle(band, band->floor);
  for (; now < band->limit; now = next_cycle(band, now + 1)) run_cycle(band, now);
  return now;
}
