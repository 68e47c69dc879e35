// A tile's router: one stage for each color's route, and the links that they share.
#pragma once

#include "fabric/ring.h"

enum { LINK_OUTPUTS = (1 << PORT_C) - 1, SWITCH_WORDS = 4 };

// The fast engine's usual moves need only its first two cache lines.
typedef struct Stage {
  _Alignas(POOL_LINE) Actor actor; // its clock is the first cycle in which it may move
  Ring *input; // what its position takes from; NULL in teardown, or until that port is used
  Router *router;
  uint32_t rivals;           // the colors that may want one of its links for another port
  Time acted;                // its latest move
  Time promised;             // a neighbour has reckoned that it does nothing before this,
  uint8_t promised_position; // given this position
  uint8_t position, taken;   // the current position, and the outputs that already have the first wavelet
  uint8_t color;
  bool moved_from_link; // its latest move was of a wavelet from another router
  bool is_fixed;        // it has one position
  uint8_t fan_count;    // 0 unless the position's outputs are all rings, known and unfiltered
  uint8_t fan_ports[PORT_NONE];
  Ring *flips;                         // the output queue whose flips move it, or NULL
  Time no_arrival, no_room[PORT_NONE]; // no unknown stamp of its input, or of its fan, is earlier
  Ring *fan[PORT_NONE];

  Route route;               // `start` is the current position
  Ring *outputs[PORT_NONE];  // each is NULL until it is first needed
  Ring *inputs[PORT_NONE];   // those that it takes from, by port
  Ring *arrivals[PORT_NONE]; // those that have its color, whichever stage takes from them
  uint64_t given[PORT_NONE]; // in a profile, and where wavelets spill
  uint8_t queue;             // the input queue that has its color, or NO_QUEUE
  uint8_t spills;            // the outputs that lead off the fabric
  bool filtered, in_teardown, changed;
  Time torn_down_at;                               // NEVER once the core has taken note
  uint16_t first_word, switch_words[SWITCH_WORDS]; // the bits of its registers that mean nothing here
  Mover moved_by;
  uint64_t moved_at;
} Stage;

struct Router {
  Actor actor;     // the junction, which runs the stages that have rivals
  uint32_t pacing; // a bit for each of those that has a move in sight
  Time hold;       // its core waits to touch it in this cycle, or NEVER
  Core *core;
  uint32_t tile;
  uint32_t colors;                             // a bit for each stage
  uint8_t last_winner[PORT_C];                 // for each link, the input port that last won it from another
  Time known[COLOR_COUNT], doubt[COLOR_COUNT]; // the last outlook of each that has rivals: see engine/flow.h
  Stage *stages[COLOR_COUNT];
};

// Drops what the fast engine has worked out about a stage, which must then be woken.
static inline void stage_forget(Stage *stage) {
  Router *router = stage->router;
  uint8_t color = stage->color;
  stage->no_arrival = 0;
  for (int i = 0; i < PORT_NONE; i++) stage->no_room[i] = 0;
  router->pacing &= ~(1U << color);
  router->known[color] = NEVER;
  router->doubt[color] = 0;
}

// Each makes what it returns if there is none yet. The tile is one of the band's.
Router *router_at(Band *band, uint32_t tile);
Stage *router_stage(Band *band, Router *router, uint8_t color);
Ring *router_arrivals(Band *band, Router *router, Port port, uint8_t color);
// NULL for PORT_C while no input queue has the color.
Ring *stage_connect_output(Band *band, Stage *stage, Port port);
// Follows a change to the stage's positions.
void router_rewire(Band *band, Stage *stage);
// Looks up the input queue that has its color.
void stage_find_queue(Stage *stage);

void stage_move_to(Band *band, Stage *stage, uint8_t position, Mover mover, Time now);

static inline Time stage_flip_time(const Stage *stage) {
  const Ring *ring = stage->flips;
  return ring && ring_first_mark(ring) == MARK_FLIP ? later(ring_arrival(ring), stage->actor.clock) : NEVER;
}

// When the first wavelet of its input can start to leave, or NEVER.
static inline Time stage_start_time(const Stage *stage) {
  const Ring *ring = stage->input;
  return ring && ring_first_mark(ring) != MARK_FLIP ? later(ring_arrival(ring), stage->actor.clock) : NEVER;
}

// The first of a control wavelet's commands.
enum { COMMAND_NOTHING, COMMAND_ADVANCE, COMMAND_RESET, COMMAND_TEARDOWN, COMMAND_NOT_FOR_CORE };

static inline unsigned first_command(uint32_t bits) {
  return bits >> 22 & 7;
}

// The rest need such a wavelet. The outputs that have yet to take it:
static inline unsigned stage_wanted(const Stage *stage) {
  unsigned wanted = position_outputs(stage->position) & ~stage->taken;
  const Ring *input = stage->input;
  if (ring_first_mark(input) == MARK_CONTROL &&
      first_command(ring_bits(input)[input->head]) & COMMAND_NOT_FOR_CORE)
    wanted &= LINK_OUTPUTS;
  return wanted;
}

// Whether the output's copy goes off the fabric or is filtered out.
bool stage_discards(Band *band, const Stage *stage, Port port);

// When that output has room for it, or NEVER.
static inline Time stage_room(Band *band, Stage *stage, Port port) {
  if (stage->fan_count) return ring_room(stage->outputs[port]);
  if (stage_discards(band, stage, port)) return LONG_AGO;
  const Ring *ring = stage->outputs[port] ? stage->outputs[port] : stage_connect_output(band, stage, port);
  return ring ? ring_room(ring) : NEVER;
}

void stage_give(Band *band, Stage *stage, Port port, Time now);
// Frees the wavelet once every output has it, at `now` or with its last copy, and obeys its command.
void stage_finish(Band *band, Stage *stage, Time now);
void stage_flip(Band *band, Stage *stage, Time now);
// The first cycle at which it is known to have a move to make, if it wins its link; or NEVER.
Time stage_next_time(Band *band, Stage *stage);

// Of the input ports that ask for a link in one cycle, the one that gets it.
Port router_choose_winner(Router *router, Port link, unsigned asking);
// One cycle of the stages in `colors`.
void router_tick(Band *band, Router *router, uint32_t colors, Time now);

// The route and switch registers, as a core sees them in cycle `now`.
uint16_t router_read(Band *band, Router *router, uint16_t address, Time now);
// A negative `now` is a preset.
void router_write(Band *band, Router *router, uint16_t address, uint16_t value, Time now);
// Follows a write, in cycle `now`, to the color of an input queue.
void router_requeue(Band *band, Router *router, uint8_t color, Time now);
