// Makes the engine's structs around the machine's parts, and keeps them true when the machine's rules change
// those parts. This is the engine's Listener.
#include "fast/parts.h"

#include "fast/bands/crossing.h"
#include "fast/guesses.h"
#include "fast/routers/channel.h"
#include "fast/routers/rivals.h"

// Blocks are numbered up one strip of the band and then up the next, so that those that are at work together
// fit the host's last cache.
enum { BLOCK_COLUMNS = 16, BLOCK_ROWS = 8, STRIP_BLOCKS = 4 };

// The work list that the tile's actors use.
static uint16_t block_of(const FastBand *fast, uint32_t tile) {
  uint32_t width = fast->band.layout->width, row = (tile - fast->band.first_tile) / width / BLOCK_ROWS;
  uint32_t column = tile % width / BLOCK_COLUMNS;
  return (uint16_t)((column / STRIP_BLOCKS * fast->block_rows + row) * STRIP_BLOCKS + column % STRIP_BLOCKS);
}

// ---- Making parts

static Core *new_core(FastBand *fast, uint32_t tile, size_t bytes) {
  FastCore *core = pool_alloc(&fast->band.pool, offsetof(FastCore, core) + bytes);
  core->actor = actor_new(ACTOR_CORE, block_of(fast, tile));
  core->program = &fast->layout->programs[layout_program(fast->band.layout, tile)->index];
  schedule_wake(&fast->schedule, &core->actor);
  return &core->core;
}

static Router *new_router(FastBand *fast, uint32_t tile) {
  FastRouter *router = pool_alloc(&fast->band.pool, sizeof *router);
  router->actor = actor_new(ACTOR_JUNCTION, block_of(fast, tile));
  router->hold = NEVER;
  for (int color = 0; color < COLOR_COUNT; color++) router->known[color] = NEVER;
  return &router->router;
}

static Stage *new_stage(FastBand *fast, uint32_t tile) {
  FastStage *stage = pool_alloc(&fast->stages, sizeof *stage);
  stage->actor = actor_new(ACTOR_STAGE, fast_router(band_router(&fast->band, tile))->actor.block);
  return &stage->stage;
}

static Ring *new_ring(FastBand *fast, size_t bytes) {
  FastRing *ring = pool_alloc(&fast->rings, offsetof(FastRing, ring) + bytes);
  ring->producer = ring->consumer = &fast->nobody;
  return &ring->ring;
}

static Inlet *new_inlet(FastBand *fast, uint32_t tile) {
  FastInlet *inlet = pool_alloc(&fast->band.pool, sizeof *inlet);
  inlet->actor = actor_new(ACTOR_INLET, block_of(fast, tile));
  return &inlet->inlet;
}

static Gate *new_gate(FastBand *fast, uint32_t tile) {
  FastGate *gate = pool_alloc(&fast->band.pool, sizeof *gate);
  gate->actor = actor_new(ACTOR_DRAIN, block_of(fast, tile));
  return &gate->gate;
}

static void *allocate(Band *band, Part part, uint32_t tile, size_t bytes) {
  FastBand *fast = fast_band(band);
  switch (part) {
  case PART_CORE: return new_core(fast, tile, bytes);
  case PART_ROUTER: return new_router(fast, tile);
  case PART_STAGE: return new_stage(fast, tile);
  case PART_CROSSBAR: return &((FastCrossbar *)pool_alloc(&band->pool, sizeof(FastCrossbar)))->crossbar;
  case PART_RING: return new_ring(fast, bytes);
  case PART_GATE: return new_gate(fast, tile);
  case PART_INLET: return new_inlet(fast, tile);
  default: return &((FastPlan *)pool_alloc(&band->pool, sizeof(FastPlan)))->plan;
  }
}

static Ring *reach(Band *band, BufferName name) {
  FastBand *fast = fast_band(band);
  if (!band_holds(band, name.tile)) return crossing_ring(fast, name);
  if (name.port != PORT_C) return buffer_ring(band, name);
  Ring *ring = channel_connect(fast, name.tile, name.color);
  if (!ring) ring = buffer_ring(band, name);
  fast_ring(ring)->producer = &fast_core(band_core(band, name.tile))->actor;
  return ring;
}

// ---- Following changes

static void pushed(Band *band, Ring *ring, Time now) {
  if (ring->marked && ring->name.port == PORT_C) guesses_check_send(fast_band(band), ring, now);
  ring_announce(fast_band(band), ring);
}

static void popped(Band *band, Ring *ring) {
  ring_announce_room(fast_band(band), ring);
}

static bool is_wired(const Stage *stage) {
  for (unsigned outputs = position_outputs(stage->position); outputs; outputs &= outputs - 1) {
    Port port = (Port)__builtin_ctz(outputs);
    if (!stage->outputs[port] || (port == PORT_C && stage->filtered)) return false;
  }
  return position_outputs(stage->position) != 0;
}

static void forget_bounds(FastStage *own) {
  own->no_arrival = 0;
  for (Port port = PORT_L; port < PORT_NONE; port++) own->no_room[port] = 0;
}

static void adopt_crossbar(Stage *stage) {
  FastCrossbar *own = fast_crossbar(stage->crossbar);
  uint16_t block = fast_stage(stage)->actor.block;
  for (Port port = PORT_L; port < PORT_NONE; port++) {
    own->inputs[port] = (CrossbarPort){actor_new(ACTOR_CROSSBAR_INPUT, block), stage, .port = port};
    own->outputs[port] = (CrossbarPort){actor_new(ACTOR_CROSSBAR_OUTPUT, block), stage, .port = port};
  }
}

static void claim_rings(Stage *stage) {
  Actor *actor = &fast_stage(stage)->actor;
  FastCrossbar *crossbar = stage->crossbar ? fast_crossbar(stage->crossbar) : NULL;
  for (Port port = PORT_L; port < PORT_NONE; port++) {
    if (stage->inputs[port])
      ring_set_consumer(stage->inputs[port], crossbar ? &crossbar->inputs[port].actor : actor);
    if (stage->outputs[port])
      fast_ring(stage->outputs[port])->producer = crossbar ? &crossbar->outputs[port].actor : actor;
  }
  if (stage->flips) ring_set_consumer(stage->flips, actor);
  if (stage->outputs[PORT_C])
    ring_set_consumer(stage->outputs[PORT_C], &fast_core(stage->router->core)->actor);
}

static void stage_changed(Band *band, Stage *stage) {
  FastBand *fast = fast_band(band);
  FastStage *own = fast_stage(stage);
  if (!own->is_known) {
    own->is_known = true;
    if (stage->crossbar) adopt_crossbar(stage);
    if (stage->router->colors == 1U << stage->color) rivals_set_painted(fast, stage->router);
  }
  forget_bounds(own);
  own->is_fixed = stage->route.position_count == 1;
  own->is_wired = is_wired(stage);
  own->has_flips = stage->flips != NULL;
  claim_rings(stage);
  if (stage->torn_down_at != NEVER) schedule_wake(&fast->schedule, &fast_core(stage->router->core)->actor);
}

void stage_reconsider(FastBand *fast, Stage *stage) {
  FastStage *own = fast_stage(stage);
  FastRouter *router = fast_router(stage->router);
  forget_bounds(own);
  router->pacing &= ~(1U << stage->color);
  router->known[stage->color] = NEVER;
  router->doubt[stage->color] = 0;
  schedule_wake(&fast->schedule, &own->actor);
}

// An input queue that has changed its color no longer hears from its old stage.
static void release_inputs(FastBand *fast, const Core *core) {
  for (unsigned queues = core->program->inputs; queues; queues &= queues - 1) {
    const Ring *ring = core->inputs[__builtin_ctz(queues)];
    Actor **producer = &fast_ring(ring)->producer;
    const Stage *stage = (*producer)->kind == ACTOR_STAGE             ? actor_stage(*producer)
                         : (*producer)->kind == ACTOR_CROSSBAR_OUTPUT ? actor_port(*producer)->stage
                                                                      : NULL;
    if (stage && stage->outputs[PORT_C] != ring) *producer = &fast->nobody;
  }
}

// The change holds from the next cycle on, for the stages and for the rivals that reckoned with them, both
// old and new.
static void rerouted(Band *band, Router *router, uint32_t colors, bool has_new_positions, Time now) {
  FastBand *fast = fast_band(band);
  uint32_t rivals = rivals_of_any(router, colors);
  if (has_new_positions) {
    rivals_update(fast, router);
    rivals |= rivals_of_any(router, colors);
  }
  for (uint32_t affected = colors | rivals; affected; affected &= affected - 1) {
    Stage *stage = router->stages[__builtin_ctz(affected)];
    guesses_check_not_past(fast, stage, now);
    bool is_written = colors >> stage->color & 1;
    Actor *actor = &fast_stage(stage)->actor;
    if (is_written) actor->clock = later(actor->clock, now + 1);
    if (is_written || has_new_positions) stage_reconsider(fast, stage);
  }
  release_inputs(fast, router->core);
}

static void routing_used(Band *band, const Core *core, bool of_router, Time now) {
  if (fast_band(band)->advancing) guesses_check_routing(fast_band(band), core, of_router, now);
}

static void gate_opened(Band *band, Gate *gate) {
  (void)band;
  Actor *actor =
      gate->inlet ? &OUTER(FastInlet, inlet, gate->inlet)->actor : &OUTER(FastGate, gate, gate)->actor;
  ring_set_consumer(gate->ring, actor);
  if (gate->target) fast_ring(gate->target)->producer = actor;
}

void inlets_reconsider(FastBand *fast) {
  VEC_EACH (inlet, fast->band.inlets) {
    Actor *actor = &OUTER(FastInlet, inlet, *inlet)->actor;
    actor->clock = 0;
    schedule_wake(&fast->schedule, actor);
  }
}

// ---- The band as a whole

void fast_band_load(FastBand *fast, const Layout *layout, const FastLayout *fast_layout, size_t index,
                    const Observer *observer, Caution caution, bool with_data) {
  static const Listener listener = {.allocate = allocate,
                                    .reach = reach,
                                    .pushed = pushed,
                                    .popped = popped,
                                    .stage_changed = stage_changed,
                                    .routing_used = routing_used,
                                    .rerouted = rerouted,
                                    .gate_opened = gate_opened};
  Band *band = &fast->band;
  band_free(band);
  band_init(band, layout, fast_layout->band_starts[index], fast_layout->band_starts[index + 1], observer,
            &listener);
  fast->limit = fast->floor = 0;
  fast->synced = -1;
  fast->spoilt = false;
  fast->caution = fast->learnt = caution;
  fast->layout = fast_layout;
  uint32_t tiles = band->end_tile - band->first_tile;
  fast->block_rows = (tiles / layout->width + BLOCK_ROWS - 1) / BLOCK_ROWS;
  fast->stages = fast->rings = (Pool){.arena = &band->arena};
  fast->nobody = actor_new(ACTOR_CROSSING, 0);
  fast->nobody.queued = true;
  fast->crossings = (Table){0};
  fast->sent_copies.count = fast->sent_copies.capacity = 0;
  fast->first_mail = NEVER;
  schedule_init(&fast->schedule, &band->arena, tiles ? block_of(fast, band->end_tile - 1) + 2U : 1);
  band_load(band, with_data);
}

static void rebase_router(FastBand *fast, Router *router) {
  fast_router(router)->hold = NEVER;
  EACH_STAGE (stage, router) {
    fast_stage(stage)->actor.clock = fast_stage(stage)->promised = 0;
    for (Port port = PORT_L; stage->crossbar && port < PORT_NONE; port++) {
      FastCrossbar *crossbar = fast_crossbar(stage->crossbar);
      crossbar->inputs[port].actor.clock = crossbar->outputs[port].actor.clock = 0;
    }
    stage_reconsider(fast, stage);
  }
}

void fast_band_rebase(FastBand *fast, Time by) {
  Band *band = &fast->band;
  band_rebase(band, by);
  VEC_EACH (ring, fast->sent_copies) ring_rebase(*ring, by);
  schedule_clear(&fast->schedule);
  for (uint32_t tile = band->first_tile; tile < band->end_tile; tile++) {
    if (band_router(band, tile)) rebase_router(fast, band_router(band, tile));
    if (!band_core(band, tile)) continue;
    FastCore *core = fast_core(band_core(band, tile));
    core->actor.clock = later(core->core.free_at, 0);
    schedule_wake(&fast->schedule, &core->actor);
  }
  inlets_reconsider(fast);
  fast->floor = 0;
  fast->synced = -1;
}
