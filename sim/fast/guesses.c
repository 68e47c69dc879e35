// The checks of the engine's guesses.
#include "fast/guesses.h"

#include "fast/routers/pacing.h"

static void spoil(FastBand *fast) {
  fast->spoilt = true;
  fast->limit = 0;
}

// A second such color makes it careful of all, so that it does not go back once for each.
void guesses_route_color(FastBand *fast, uint8_t color) {
  fast->learnt.routed_colors |= fast->caution.routed_colors ? UINT32_MAX : 1U << color;
  spoil(fast);
}

void guesses_let_any_tile_reroute(FastBand *fast) {
  fast->learnt.any_tile_reroutes = true;
  spoil(fast);
}

void guesses_shorten_windows(FastBand *fast) {
  enum { FACTOR = 8 };
  fast->learnt.longest_window = later(fast->window / FACTOR, 1);
  spoil(fast);
}

void guesses_check_wavelet(FastBand *fast, const Ring *ring, uint32_t bits, Mark mark) {
  const FastRing *ends = fast_ring(ring);
  if (ends->is_channel && needs_routers(bits, mark))
    guesses_route_color(fast, ring->name.color);
  else if (mark == MARK_FLIP && ends->consumer->kind != ACTOR_PLANES)
    guesses_route_color(fast, ring->taker);
}

void guesses_check_routing(FastBand *fast, const Core *core, bool of_router, Time now) {
  if (!may_reroute(fast, fast_core(core)->program)) {
    guesses_let_any_tile_reroute(fast);
  } else if (of_router && now > fast->synced) {
    fast->learnt.any_step_reroutes = true;
    spoil(fast);
  }
}

Caution caution_joined(Caution a, Caution b) {
  return (Caution){a.routed_colors | b.routed_colors, a.any_tile_reroutes || b.any_tile_reroutes,
                   a.any_step_reroutes || b.any_step_reroutes, earlier(a.longest_window, b.longest_window)};
}

bool caution_equal(Caution a, Caution b) {
  return a.routed_colors == b.routed_colors && a.any_tile_reroutes == b.any_tile_reroutes &&
         a.any_step_reroutes == b.any_step_reroutes && a.longest_window == b.longest_window;
}
