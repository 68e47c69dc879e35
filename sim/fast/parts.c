// Makes the engine's structs around the machine's parts, and keeps them true when the machine's rules change
// those parts. This is the engine's Listener.
#include "fast/parts.h"

#include "fast/bands/crossing.h"
#include "fast/cores/exchange.h"
#include "fast/guesses.h"
#include "fast/lockstep/lockstep.h"
#include "fast/lockstep/planes.h"
#include "fast/routers/channel.h"
#include "fast/routers/pacing.h"
#include "machine/core/traps.h"

// Blocks are numbered up one strip of the band and then up the next, so that those that are at work together
// fit the host's last cache.
enum { BLOCK_COLUMNS = 16, BLOCK_ROWS = 8, STRIP_BLOCKS = 4 };

// The work list that the tile's routers use. Its core uses the next, so that routers fill the cores' queues
// before the cores run, and cores empty them before the routers do.
static uint16_t block_of(const FastBand *fast, uint32_t tile) {
  uint32_t width = fast->band.layout->width, row = (tile - fast->band.first_tile) / width / BLOCK_ROWS;
  uint32_t column = tile % width / BLOCK_COLUMNS;
  return (uint16_t)(2 * ((column / STRIP_BLOCKS * fast->block_rows + row) * STRIP_BLOCKS +
                         column % STRIP_BLOCKS));
}

// ---- Making parts

static Core *new_core(FastBand *fast, uint32_t tile, size_t bytes) {
  FastCore *core = pool_alloc(&fast->band.pool, offsetof(FastCore, core) + bytes);
  core->actor = actor_new(ACTOR_CORE, block_of(fast, tile) + 1);
  core->program = &fast->layout->programs[layout_program(fast->band.layout, tile)->index];
  core->is_traced = band_traces(&fast->band, tile) || traps_follow(fast->band.observer->traps, tile);
  schedule_wake(&fast->schedule, &core->actor);
  return &core->core;
}

static Stage *new_stage(FastBand *fast, uint32_t tile) {
  FastStage *stage = pool_alloc(&fast->stages, sizeof *stage);
  stage->actor = actor_new(ACTOR_STAGE, block_of(fast, tile));
  return &stage->stage;
}

static Ring *new_ring(FastBand *fast, size_t bytes, bool is_queue) {
  bytes += offsetof(FastRing, ring);
  FastRing *ring = is_queue ? pool_alloc(&fast->queues, pool_lines(bytes)) : pool_alloc(&fast->rings, bytes);
  ring->producer = ring->consumer = &fast->nobody;
  ring->awaited = NOT_AWAITED;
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
  case PART_ROUTER: return pool_alloc(&band->pool, bytes);
  case PART_STAGE: return new_stage(fast, tile);
  case PART_CROSSBAR: return &((FastCrossbar *)pool_alloc(&band->pool, sizeof(FastCrossbar)))->crossbar;
  case PART_QUEUE:
  case PART_RING: return new_ring(fast, bytes, part == PART_QUEUE);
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

static void pushed(Band *band, Ring *ring) {
  if (ring->marked && ring->name.port == PORT_C) {
    uint16_t slot = ring_slot(ring, ring->tail + ring->capacity - 1U);
    guesses_check_wavelet(fast_band(band), ring, ring_bits(ring)[slot], ring_mark(ring, slot));
  }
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

static void adopt_crossbar(Stage *stage) {
  FastCrossbar *own = fast_crossbar(stage->crossbar);
  uint16_t block = fast_stage(stage)->actor.block;
  for (Port port = PORT_L; port < PORT_NONE; port++) {
    own->inputs[port] = (CrossbarPort){actor_new(ACTOR_CROSSBAR_INPUT, block), stage, .port = port};
    own->outputs[port] = (CrossbarPort){actor_new(ACTOR_CROSSBAR_OUTPUT, block), stage, .port = port};
  }
}

// The actor that takes from one of a stage's ports, or gives to it.
static Actor *actor_at(const Stage *stage, Port port, bool takes) {
  FastStage *own = fast_stage(stage);
  if (own->planes) return &own->planes->actor;
  if (!stage->crossbar) return &own->actor;
  FastCrossbar *crossbar = fast_crossbar(stage->crossbar);
  return &(takes ? crossbar->inputs : crossbar->outputs)[port].actor;
}

static void claim_input(const Stage *stage, Port port, Ring *ring) {
  if (!ring) return;
  ring_set_consumer(ring, actor_at(stage, port, true));
  fast_ring(ring)->consumer_seat = fast_stage(stage)->seat;
}

static void claim_rings(const Stage *stage) {
  for (Port port = PORT_L; port < PORT_NONE; port++) {
    claim_input(stage, port, stage->inputs[port]);
    if (!stage->outputs[port]) continue;
    fast_ring(stage->outputs[port])->producer = actor_at(stage, port, false);
    fast_ring(stage->outputs[port])->producer_seat = fast_stage(stage)->seat;
  }
  claim_input(stage, PORT_C, stage->flips);
  if (stage->outputs[PORT_C])
    ring_set_consumer(stage->outputs[PORT_C], &fast_core(stage->router->core)->actor);
}

static void stage_changed(Band *band, Stage *stage) {
  FastBand *fast = fast_band(band);
  FastStage *own = fast_stage(stage);
  if (!own->is_known) {
    own->is_known = true;
    if (needs_lockstep(fast, stage))
      lockstep_adopt(fast, stage);
    else if (stage->crossbar)
      adopt_crossbar(stage);
  }
  claim_rings(stage);
  if (own->planes)
    lockstep_follow(fast, stage);
  else
    own->is_wired = is_wired(stage) && !band_traces(band, stage->router->tile);
  if (stage->torn_down_at != NEVER) schedule_wake(&fast->schedule, &fast_core(stage->router->core)->actor);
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

// ---- The band as a whole

void fast_band_load(FastBand *fast, const Layout *layout, const FastLayout *fast_layout, size_t index,
                    const Observer *observer, Caution caution, bool with_data) {
  static const Listener listener = {.allocate = allocate,
                                    .reach = reach,
                                    .pushed = pushed,
                                    .popped = popped,
                                    .stage_changed = stage_changed,
                                    .routing_used = routing_used,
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
  fast->lockstep = NULL;
  fast->turns = pool_alloc(&(Pool){.arena = &band->arena}, sizeof(Turns) << TURNS_BITS);
  fast->dozers.count = fast->dozers.capacity = 0;
  uint32_t tiles = band->end_tile - band->first_tile;
  fast->block_rows = (tiles / layout->width + BLOCK_ROWS - 1) / BLOCK_ROWS;
  fast->stages = fast->rings = (Pool){.arena = &band->arena};
  // A queue starts a line of the host's cache with the part that every wavelet needs.
  fast->queues = (Pool){.arena = &band->arena, .lead = POOL_LINE - offsetof(FastRing, awaited)};
  fast->nobody = actor_new(ACTOR_CROSSING, 0);
  fast->nobody.queued = true;
  fast->crossings = (Table){0};
  fast->sent_copies.count = fast->sent_copies.capacity = 0;
  fast->first_mail = NEVER;
  schedule_init(&fast->schedule, &band->arena, tiles ? block_of(fast, band->end_tile - 1) + 3U : 1);
  band_load(band, with_data);
}

static void start_actor(FastBand *fast, Actor *actor, Time clock) {
  actor->clock = clock;
  schedule_wake(&fast->schedule, actor);
}

static void start_stage(FastBand *fast, Stage *stage) {
  if (fast_stage(stage)->planes) return;
  if (!stage->crossbar) start_actor(fast, &fast_stage(stage)->actor, 0);
  for (Port port = PORT_L; stage->crossbar && port < PORT_NONE; port++) {
    start_actor(fast, actor_at(stage, port, false), 0);
    actor_at(stage, port, true)->clock = 0;
    if (stage->inputs[port]) schedule_wake(&fast->schedule, actor_at(stage, port, true));
  }
}

void fast_band_start_again(FastBand *fast, Time by) {
  Band *band = &fast->band;
  fast->floor = 0;
  fast->synced = -1;
  for (uint32_t tile = band->first_tile; tile < band->end_tile; tile++) {
    EACH_STAGE (stage, band_router(band, tile)) start_stage(fast, stage);
    Core *core = band_core(band, tile);
    if (core) start_actor(fast, &fast_core(core)->actor, later(core->free_at, 0));
  }
  VEC_EACH (inlet, band->inlets) start_actor(fast, &OUTER(FastInlet, inlet, *inlet)->actor, 0);
  lockstep_start_again(fast, by);
}

void fast_band_rebase(FastBand *fast, Time by) {
  lockstep_put_back(fast);
  band_rebase(&fast->band, by);
  VEC_EACH (ring, fast->sent_copies) ring_rebase(*ring, by);
  schedule_clear(&fast->schedule);
  fast_band_start_again(fast, by);
}
