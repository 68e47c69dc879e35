// Makes routers, and wires their stages to rings.
#include "fabric/router.h"

#include "core/core.h"
#include "fabric/crossing.h"

enum { NO_POSITION = PORT_NONE << 5 };

static void find_fan(Stage *stage) {
  unsigned outputs = position_outputs(stage->position);
  uint8_t count = 0;
  stage->fan_count = 0;
  for (; outputs; outputs &= outputs - 1) {
    Port port = (Port)__builtin_ctz(outputs);
    if (!stage->outputs[port] || (port == PORT_C && stage->filtered)) return;
    stage->fan_ports[count] = port;
    stage->no_room[count] = 0;
    stage->fan[count++] = stage->outputs[port];
  }
  stage->fan_count = count;
}

static void refresh(Stage *stage) {
  uint8_t position = stage->route.positions[stage->route.start];
  Port input = position_input(position);
  if (input != position_input(stage->position)) stage->taken = 0;

  stage->position = position;
  stage->no_arrival = 0;
  stage->is_fixed = stage->route.position_count == 1;
  stage->input = input < PORT_NONE && !stage->in_teardown ? stage->inputs[input] : NULL;
  find_fan(stage);
}

void stage_move_to(Band *band, Stage *stage, uint8_t position, Mover mover, Time now) {
  stage->route.start = position;
  stage->changed = true;
  if (mover != MOVED_NEVER) {
    stage->moved_by = mover;
    stage->moved_at = band_cycle(band, now);
  }
  refresh(stage);
}

void stage_find_queue(Stage *stage) {
  const Core *core = stage->router->core;
  stage->queue = core ? core_input_for(core, stage->route.color) : NO_QUEUE;
  stage->filtered = stage->queue != NO_QUEUE && core->program->filters[stage->queue].present;
  stage->outputs[PORT_C] = NULL;
  find_fan(stage);
}

Stage *router_stage(Band *band, Router *router, uint8_t color) {
  if (router->stages[color]) return router->stages[color];
  const Painted *painted = layout_painted(band->layout, router->tile);
  const Route *route = painted->routes[color];
  Route unpainted = {.color = color, .from_color = color, .position_count = 1, .positions = {NO_POSITION}};
  Stage *stage = pool_alloc(&band->stages, sizeof *stage);
  *stage = (Stage){.actor = actor_new(ACTOR_STAGE, router->actor.block),
                   .router = router,
                   .color = color,
                   .route = route ? *route : unpainted,
                   .in_teardown = !route,
                   .rivals = painted->rivals[color],
                   .acted = LONG_AGO,
                   .torn_down_at = NEVER};
  for (int i = stage->route.position_count; i < SWITCH_POSITIONS; i++)
    stage->route.positions[i] = NO_POSITION;
  for (Port port = PORT_L; port < PORT_C; port++)
    if (layout_neighbour(band->layout, router->tile, port) == NO_TILE) stage->spills |= 1U << port;
  stage_find_queue(stage);
  refresh(stage);
  router->known[color] = NEVER;
  router->colors |= 1U << color;
  router->stages[color] = stage;
  return stage;
}

Router *router_at(Band *band, uint32_t tile) {
  Router **place = &band->routers[tile - band->first_tile];
  if (*place) return *place;
  *place = pool_alloc(&band->tiles, sizeof **place);
  **place = (Router){.actor = actor_new(ACTOR_JUNCTION, band_block(band, tile)),
                     .tile = tile,
                     .hold = NEVER,
                     .core = band_core(band, tile)};
  // Rivals look at one another.
  for (int color = 0; color < COLOR_COUNT; color++)
    if (layout_painted(band->layout, tile)->rivals[color]) router_stage(band, *place, (uint8_t)color);
  return *place;
}

// A color with no stage yet has its painted route.
static void list_routes(const Band *band, const Router *router, const Route *routes[COLOR_COUNT]) {
  const Painted *painted = layout_painted(band->layout, router->tile);
  for (int color = 0; color < COLOR_COUNT; color++)
    routes[color] = router->stages[color] ? &router->stages[color]->route : painted->routes[color];
}

// Gives a ring to the stage that takes from it. One that none takes from stays with its own color's stage,
// where only its flips count.
static void assign(Band *band, Router *router, Ring *ring, const Route *const routes[COLOR_COUNT]) {
  if (ring->consumer != &band->nobody) {
    Stage *old = (Stage *)ring->consumer;
    if (old->inputs[ring->port] == ring) old->inputs[ring->port] = NULL;
    if (old->flips == ring) old->flips = NULL;
    refresh(old);
  }
  const Route *route = routes_taker(routes, (Port)ring->port, ring->color);
  Stage *stage = router_stage(band, router, route ? route->color : ring->color);
  if (route) stage->inputs[ring->port] = ring;
  if (ring->port == PORT_C && (route || !stage->flips)) stage->flips = ring;
  ring->consumer = &stage->actor;
  ring->consumer_waits = true;
  refresh(stage);
}

Ring *router_arrivals(Band *band, Router *router, Port port, uint8_t color) {
  Ring **place = &router_stage(band, router, color)->arrivals[port];
  if (*place) return *place;
  const Machine *machine = band->machine;
  *place = port == PORT_C ? ring_new(band, machine->output_queue_depth, machine->ramp_out.latency,
                                     machine->ramp_out.credit)
                          : ring_new(band, machine->port_depth, machine->hop.latency, machine->hop.credit);
  ring_name(*place, router->tile, port, color);
  const Route *routes[COLOR_COUNT];
  list_routes(band, router, routes);
  assign(band, router, *place, routes);
  return *place;
}

void router_rewire(Band *band, Stage *stage) {
  Router *router = stage->router;
  const Route *routes[COLOR_COUNT];
  list_routes(band, router, routes);
  const Stage *source = router->stages[stage->route.from_color];
  for (Port port = PORT_L; source && port < PORT_NONE; port++)
    if (source->arrivals[port]) assign(band, router, source->arrivals[port], routes);
  uint32_t rivals[COLOR_COUNT];
  routes_find_rivals(routes, rivals);
  for (int color = 0; color < COLOR_COUNT; color++)
    if (rivals[color] || router->stages[color])
      router_stage(band, router, (uint8_t)color)->rivals = rivals[color];
  refresh(stage);
}

static Ring *input_queue(Band *band, Core *core, uint8_t queue) {
  if (core->inputs[queue]->capacity == 0) {
    const Machine *machine = band->machine;
    Ring *ring =
        ring_new(band, machine->input_queue_depth[queue], machine->ramp_in.latency, machine->ramp_in.credit);
    ring_name(ring, core->tile, PORT_NONE, queue);
    core_attach_input(core, queue, ring);
  }
  return core->inputs[queue];
}

Ring *stage_connect_output(Band *band, Stage *stage, Port port) {
  Ring *ring = NULL;
  if (port == PORT_C) {
    if (stage->queue == NO_QUEUE) return NULL;
    ring = input_queue(band, stage->router->core, stage->queue);
  } else {
    uint32_t next = layout_neighbour(band->layout, stage->router->tile, port);
    ring = band_holds(band, next)
               ? router_arrivals(band, router_at(band, next), port_opposite(port), stage->route.color)
               : crossing_open_port(band, next, port_opposite(port), stage->route.color);
  }
  ring->producer = &stage->actor;
  stage->outputs[port] = ring;
  find_fan(stage);
  return ring;
}
