// The route and switch registers, and what a core's writes do to its router.
//
//   route     | teardown 15 | kept 14-8 | first position 7-0 |
//   switch 0  | kept 15 | pop on advance 14 | kept 13 | ring 12 | kept 11-8 | second position 7-0 |
//   switch 1  | fourth position 15-8 | third position 7-0 |
#include "core/core.h"
#include "fabric/router.h"

#include <string.h>

enum { TEARDOWN_BIT = 0x8000, POP_BIT = 0x4000, RING_BIT = 0x1000, POSITION_BITS = 0xff };

static Stage *stage_of(Band *band, Router *router, uint16_t address) {
  int color =
      address < WINDOW_SWITCHES ? address - WINDOW_ROUTES : (address - WINDOW_SWITCHES) / SWITCH_WORDS;
  return router_stage(band, router, (uint8_t)color);
}

uint16_t router_read(Band *band, Router *router, uint16_t address, Time now) {
  const Stage *stage = stage_of(band, router, address);
  const Route *route = &stage->route;
  if (address < WINDOW_SWITCHES) {
    // A stage that has run ahead may have met a teardown that is still to come.
    bool stopped = stage->in_teardown && (stage->torn_down_at == NEVER || stage->torn_down_at <= now);
    return route->positions[0] | stage->first_word | (stopped ? TEARDOWN_BIT : 0);
  }
  int word = (address - WINDOW_SWITCHES) % SWITCH_WORDS;
  if (word == 1) return (uint16_t)(route->positions[2] | route->positions[3] << 8);
  if (word > 1) return stage->switch_words[word];
  return route->positions[1] | stage->switch_words[0] | (route->ring ? RING_BIT : 0) |
         (route->pop == POP_ADVANCE ? POP_BIT : 0);
}

// Stopping a stage only makes it later.
static bool breaks_promise(const Stage *stage, Time now) {
  return stage->promised > now + 1 && !stage->in_teardown &&
         (!stage->is_fixed || stage->fan_count == 0 || stage->position != stage->promised_position);
}

static void require_not_past(Band *band, const Stage *stage, Time now) {
  if (stage->acted <= now && stage->actor.clock <= now + 1 && !breaks_promise(stage, now)) return;
  band->learnt.paced = true;
  band_abandon(band);
}

// The change holds from the next cycle on, for the stage and for those that reckoned with it.
static void restart(Band *band, Stage *stage, Time now) {
  require_not_past(band, stage, now);
  for (uint32_t rivals = stage->rivals; rivals; rivals &= rivals - 1)
    require_not_past(band, stage->router->stages[__builtin_ctz(rivals)], now);
  stage->actor.clock = later(stage->actor.clock, now + 1);
  stage_forget(stage);
  schedule_wake(&band->schedule, &stage->actor);
}

// A stage that gains or loses a ring by the change is affected too.
static void rewire(Band *band, Stage *stage, Time now) {
  Router *router = stage->router;
  router_rewire(band, stage);
  for (uint32_t colors = router->colors; colors; colors &= colors - 1) {
    Stage *other = router->stages[__builtin_ctz(colors)];
    if (other->route.from_color == stage->route.from_color) restart(band, other, now);
    if (!(stage->rivals & colors & -colors)) continue;
    stage_forget(other);
    schedule_wake(&band->schedule, &other->actor);
  }
}

static void write_switch(Stage *stage, int word, uint16_t value) {
  Route *route = &stage->route;
  if (word == 0) {
    route->positions[1] = value & POSITION_BITS;
    route->ring = value & RING_BIT;
    route->pop = value & POP_BIT ? POP_ADVANCE : route->pop == POP_ALWAYS ? POP_ALWAYS : POP_NEVER;
    stage->switch_words[0] = value & ~(POSITION_BITS | RING_BIT | POP_BIT);
  } else {
    route->positions[2] = value & POSITION_BITS;
    route->positions[3] = value >> 8;
  }
  route->position_count = 1;
  while (route->position_count < SWITCH_POSITIONS && route->positions[route->position_count] != PORT_NONE
                                                                                                    << 5)
    route->position_count++;
}

void router_write(Band *band, Router *router, uint16_t address, uint16_t value, Time now) {
  Stage *stage = stage_of(band, router, address);
  int word = (address - WINDOW_SWITCHES) % SWITCH_WORDS;
  if (address >= WINDOW_SWITCHES && word > 1) {
    stage->switch_words[word] = value;
    return;
  }
  Route before = stage->route;
  restart(band, stage, now);
  core_note_teardowns(band, router->core, now);
  if (address < WINDOW_SWITCHES) {
    stage->route.positions[0] = value & POSITION_BITS;
    stage->first_word = value & ~(POSITION_BITS | TEARDOWN_BIT);
    stage->in_teardown = value & TEARDOWN_BIT;
    stage_move_to(band, stage, 0, now < 0 ? MOVED_NEVER : MOVED_BY_WRITE, now);
  } else {
    write_switch(stage, word, value);
    stage_move_to(band, stage, before.start < stage->route.position_count ? before.start : 0, MOVED_NEVER,
                  now);
  }
  if (before.position_count != stage->route.position_count ||
      memcmp(before.positions, stage->route.positions, sizeof before.positions) != 0)
    rewire(band, stage, now);
}

void router_requeue(Band *band, Router *router, uint8_t color, Time now) {
  Stage *stage = color < COLOR_COUNT ? router->stages[color] : NULL;
  if (!stage || stage->queue == core_input_for(router->core, color)) return;
  Ring *old = stage->outputs[PORT_C];
  if (old && old->producer == &stage->actor) old->producer = &band->nobody;
  stage_find_queue(stage);
  restart(band, stage, now);
}
