// The route and switch registers, whose fields are in isa/window.h, and what a core's writes do to its
// router.
#include "machine/core/core.h"
#include "machine/fabric/router.h"

#include <string.h>

static Stage *stage_of(Band *band, Router *router, uint16_t address) {
  int color =
      address < WINDOW_SWITCHES ? address - WINDOW_ROUTES : (address - WINDOW_SWITCHES) / WINDOW_SWITCH_WORDS;
  return router_stage(band, router, (uint8_t)color);
}

uint16_t router_read(Band *band, Router *router, uint16_t address, Time now) {
  const Stage *stage = stage_of(band, router, address);
  const Route *route = &stage->route;
  if (address < WINDOW_SWITCHES) {
    // A teardown, like a wavelet, does not show before its stamp.
    bool stopped = stage->in_teardown && (stage->torn_down_at == NEVER || stage->torn_down_at <= now);
    return stage->route_word | bits_make(ROUTE_FIRST_POSITION, route->positions[0]) |
           bits_make(ROUTE_IN_TEARDOWN, stopped);
  }
  int word = (address - WINDOW_SWITCHES) % WINDOW_SWITCH_WORDS;
  if (word == 0)
    return stage->switch_words[0] | bits_make(SWITCH_SECOND_POSITION, route->positions[1]) |
           bits_make(SWITCH_RING, route->ring) | bits_make(SWITCH_POP_ADVANCE, route->pop == POP_ADVANCE);
  if (word == 1)
    return bits_make(SWITCH_THIRD_POSITION, route->positions[2]) |
           bits_make(SWITCH_FOURTH_POSITION, route->positions[3]);
  return stage->switch_words[word];
}

static void write_route(Band *band, Stage *stage, uint16_t value, Time now) {
  stage->route.positions[0] = bits_get(ROUTE_FIRST_POSITION, value);
  stage->in_teardown = bits_get(ROUTE_IN_TEARDOWN, value);
  stage->route_word = value & ~(bits_mask(ROUTE_FIRST_POSITION) | bits_mask(ROUTE_IN_TEARDOWN));
  stage_move_to(band, stage, 0, now < 0 ? MOVED_NEVER : MOVED_BY_WRITE, now);
}

static void write_switch(Band *band, Stage *stage, int word, uint16_t value, Time now) {
  Route *route = &stage->route;
  if (word == 0) {
    route->positions[1] = bits_get(SWITCH_SECOND_POSITION, value);
    route->ring = bits_get(SWITCH_RING, value);
    if (bits_get(SWITCH_POP_ADVANCE, value))
      route->pop = POP_ADVANCE;
    else if (route->pop == POP_ADVANCE)
      route->pop = POP_NEVER;
    stage->switch_words[0] =
        value & ~(bits_mask(SWITCH_SECOND_POSITION) | bits_mask(SWITCH_RING) | bits_mask(SWITCH_POP_ADVANCE));
  } else {
    route->positions[2] = bits_get(SWITCH_THIRD_POSITION, value);
    route->positions[3] = bits_get(SWITCH_FOURTH_POSITION, value);
  }
  route->position_count = 1;
  while (route->position_count < SWITCH_POSITIONS &&
         route->positions[route->position_count] != POSITION_UNUSED)
    route->position_count++;
  stage_move_to(band, stage, route->start < route->position_count ? route->start : 0, MOVED_NEVER, now);
}

bool router_write(Band *band, Router *router, uint16_t address, uint16_t value, Time now) {
  Stage *stage = stage_of(band, router, address);
  if (stage->crossbar) return false;
  int word = (address - WINDOW_SWITCHES) % WINDOW_SWITCH_WORDS;
  if (address >= WINDOW_SWITCHES && word > 1) {
    stage->switch_words[word] = value;
    return true;
  }
  Route before = stage->route;
  core_note_teardowns(band, router->core, now);
  if (address < WINDOW_SWITCHES)
    write_route(band, stage, value, now);
  else
    write_switch(band, stage, word, value, now);
  bool has_new_positions = before.position_count != stage->route.position_count ||
                           memcmp(before.positions, stage->route.positions, sizeof before.positions) != 0;
  if (has_new_positions) router_rewire(band, stage);
  return true;
}

void router_requeue(Band *band, Router *router, uint8_t color) {
  Stage *stage = color < COLOR_COUNT ? router->stages[color] : NULL;
  if (stage && stage->queue != core_input_for(router->core, color)) stage_find_queue(band, stage);
}
