// A tile's router: one stage for each color's route, and the links that they share.
#pragma once

#include "fabric/ring.h"

enum { LINK_OUTPUTS = (1 << PORT_C) - 1, SWITCH_WORDS = 4 };

typedef struct Stage {
  Actor actor;              // its clock is the first cycle at which it may start on another wavelet
  Ring *input;              // what its position takes from; NULL in teardown, or until that port is used
  Ring *flips;              // the output queue whose flips move it, or NULL
  Ring *outputs[PORT_NONE]; // each is NULL until it is first needed
  Router *router;
  Time acted;              // its latest move
  uint8_t position, taken; // the current position, and the outputs that already have the first wavelet
  uint8_t queue;           // the input queue that has its color, or NO_QUEUE
  uint8_t spills;          // the outputs that lead off the fabric
  bool filtered, contested, in_teardown;
  bool moved_from_link;      // its latest move was of a wavelet from another router
  uint64_t given[PORT_NONE]; // wavelets, by output
  Route route;               // `start` is the current position
  Ring *inputs[PORT_NONE];   // those that it takes from, by port
  Ring *arrivals[PORT_NONE]; // those that have its color, whichever stage takes from them
  Time torn_down_at;         // NEVER once the core has taken note
  uint16_t first_word, switch_words[SWITCH_WORDS]; // the bits of its registers that mean nothing here
  bool changed;
  Mover moved_by;
  uint64_t moved_at;
} Stage;

struct Router {
  Actor actor; // the junction, which moves stages cycle by cycle; its clock is the next cycle
  uint32_t tile;
  uint32_t colors;             // a bit for each stage
  uint32_t pacing;             // and for each that waits for the junction
  Time hold;                   // its core waits to touch it in this cycle, or NEVER
  uint8_t last_winner[PORT_C]; // for each link, the input port that last won it from another
  Core *core;
  Stage *stages[COLOR_COUNT];
};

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

static inline Ring *stage_output(Band *band, Stage *stage, Port port) {
  return stage->outputs[port] ? stage->outputs[port] : stage_connect_output(band, stage, port);
}

static inline Time stage_flip_time(const Stage *stage) {
  const Ring *ring = stage->flips;
  return ring && ring_first_mark(ring) == MARK_FLIP ? later(ring_arrival(ring), stage->actor.clock) : NEVER;
}

// When the first wavelet of its input can start to leave, or NEVER.
static inline Time stage_start_time(const Stage *stage) {
  const Ring *ring = stage->input;
  return ring && ring_first_mark(ring) != MARK_FLIP ? later(ring_arrival(ring), stage->actor.clock) : NEVER;
}

// The rest need such a wavelet. The outputs that have yet to take it:
unsigned stage_wanted(const Stage *stage);
// When that output has room for it, or NEVER.
Time stage_room(Band *band, Stage *stage, Port port);
void stage_give(Band *band, Stage *stage, Port port, Time now);
// Frees the wavelet once every output has it, and obeys its command.
void stage_finish(Band *band, Stage *stage, Time now);
void stage_flip(Band *band, Stage *stage, Time now);
// The first cycle at which it is known to have a move to make, if it wins its link; or NEVER.
Time stage_next_time(Band *band, Stage *stage);

// One cycle of the stages in `colors`.
void router_tick(Band *band, Router *router, uint32_t colors, Time now);

// The first of a control wavelet's commands.
enum { COMMAND_NOTHING, COMMAND_ADVANCE, COMMAND_RESET, COMMAND_TEARDOWN, COMMAND_NOT_FOR_CORE };

static inline unsigned first_command(uint32_t bits) {
  return bits >> 22 & 7;
}

// The route and switch registers, as a core sees them in cycle `now`.
uint16_t router_read(Band *band, Router *router, uint16_t address, Time now);
// A negative `now` is a preset.
void router_write(Band *band, Router *router, uint16_t address, uint16_t value, Time now);
// Follows a write, in cycle `now`, to the color of an input queue.
void router_requeue(Band *band, Router *router, uint8_t color, Time now);
