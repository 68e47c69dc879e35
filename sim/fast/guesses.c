// The checks of the engine's guesses.
#include "fast/guesses.h"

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

static void pace_routers(FastBand *fast) {
  fast->learnt.paced = true;
  spoil(fast);
}

// A flip races with the wavelets that come to its stage from links, so the stage must hear of it at once.
static void check_flip(FastBand *fast, const Ring *ring, Time now) {
  Actor *consumer = fast_ring(ring)->consumer;
  if (consumer->kind != ACTOR_STAGE) return;
  const Stage *stage = actor_stage(consumer);
  if (ring->count == 1 && fast_stage(stage)->moved_from_link && stage->acted >= now + ring->latency)
    pace_routers(fast);
  schedule_wake(&fast->schedule, consumer);
}

void guesses_check_send(FastBand *fast, const Ring *ring, Time now) {
  uint16_t slot = ring_slot(ring, ring->tail + ring->capacity - 1U);
  Mark mark = (Mark)ring_marks(ring)[slot];
  if (fast_ring(ring)->is_channel && needs_routers(ring_bits(ring)[slot], mark))
    guesses_route_color(fast, ring->name.color);
  else if (mark == MARK_FLIP)
    check_flip(fast, ring, now);
}

void guesses_check_routing(FastBand *fast, const Core *core, bool of_router, Time now) {
  if (!may_reroute(fast, fast_core(core)->program))
    guesses_let_any_tile_reroute(fast);
  else if (of_router && now > fast->synced)
    pace_routers(fast);
}

// Stopping a stage only makes it later.
static bool breaks_promise(const Stage *stage, Time now) {
  const FastStage *own = fast_stage(stage);
  return own->promised > now + 1 && !stage->in_teardown &&
         (!own->is_fixed || !own->is_wired || stage->position != own->promised_position);
}

void guesses_check_not_past(FastBand *fast, const Stage *stage, Time now) {
  if (stage->acted > now || fast_stage(stage)->actor.clock > now + 1 || breaks_promise(stage, now))
    pace_routers(fast);
}

Caution caution_joined(Caution a, Caution b) {
  return (Caution){a.routed_colors | b.routed_colors, a.any_tile_reroutes || b.any_tile_reroutes,
                   a.paced || b.paced, earlier(a.longest_window, b.longest_window)};
}

bool caution_equal(Caution a, Caution b) {
  return a.routed_colors == b.routed_colors && a.any_tile_reroutes == b.any_tile_reroutes &&
         a.paced == b.paced && a.longest_window == b.longest_window;
}
