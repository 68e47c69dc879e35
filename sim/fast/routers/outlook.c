// Looks for a bound on a stamp that is not there yet. An empty ring gets no wavelet before its producer's
// clock, but if the producer is a stage, that clock may only be behind because the stage waits too. So we ask
// what it waits for, and so on. A few steps usually end at a core, whose clock is well ahead.
//
// Such a bound is a *promise* on behalf of the stages that were followed. It holds only while their cores
// leave their routes alone, which ../guesses.c checks.
#include "fast/routers/outlook.h"

#include "fast/routers/run_crossbar.h"

enum { STAGES_FOLLOWED = 4 };

static Time no_arrival_before(const FastBand *fast, const Ring *ring, Time wanted, int depth);
static Time no_room_before(const FastBand *fast, const Ring *ring, Time wanted, int depth);

// NULL unless the actor is a stage whose next moves follow from its rings alone.
static inline Stage *plain_stage(const FastBand *fast, Actor *actor, int depth) {
  Stage *stage = actor->kind == ACTOR_STAGE && depth > 0 && !fast->caution.paced ? actor_stage(actor) : NULL;
  return stage && fast_stage(stage)->is_fixed && fast_stage(stage)->is_wired && stage->input &&
                 !stage->input->marked
             ? stage
             : NULL;
}

static inline Time promise(Stage *stage, Time time) {
  FastStage *own = fast_stage(stage);
  own->promised = later(own->promised, time);
  own->promised_position = stage->position;
  return time;
}

// The stage, which has a wavelet, is not done with it before this.
static inline Time no_finish_before(const FastBand *fast, const Stage *stage, Time time, Time wanted,
                                    int depth) {
  time = later(time, ring_arrival(stage->input));
  for (unsigned ports = outputs_left(stage); ports && time <= wanted; ports &= ports - 1) {
    const Ring *output = stage->outputs[__builtin_ctz(ports)];
    Time room = ring_room(output);
    time = later(time, room == NEVER ? no_room_before(fast, output, wanted, depth) : room);
  }
  return time;
}

// For a full ring.
static Time no_room_before(const FastBand *fast, const Ring *ring, Time wanted, int depth) {
  Time time = later(fast_ring(ring)->consumer->clock, fast->floor);
  wanted -= ring->credit;
  Stage *stage = time <= wanted ? plain_stage(fast, fast_ring(ring)->consumer, depth) : NULL;
  if (stage && stage->input == ring)
    time = promise(stage, no_finish_before(fast, stage, time, wanted, depth - 1));
  return time + ring->credit;
}

// For an empty ring.
static Time no_arrival_before(const FastBand *fast, const Ring *ring, Time wanted, int depth) {
  Time time = later(fast_ring(ring)->producer->clock, fast->floor);
  wanted -= ring->latency;
  Stage *stage = time <= wanted ? plain_stage(fast, fast_ring(ring)->producer, depth) : NULL;
  if (!stage) return time + ring->latency;
  if (stage->input->count == 0)
    time = later(time, no_arrival_before(fast, stage->input, wanted, depth - 1));
  else if (stage->taken >> port_opposite((Port)ring->name.port) & 1 && ring->name.port < PORT_C)
    time = no_finish_before(fast, stage, time, wanted, depth - 1) + 1;
  else
    time = later(time, ring_arrival(stage->input));
  return promise(stage, time) + ring->latency;
}

// Each bound that is found is kept, as it holds for every later stamp too.
static inline Outlook plain_outlook(const FastBand *fast, Stage *stage, Time wanted) {
  FastStage *own = fast_stage(stage);
  const Ring *input = stage->input;
  if (input->count == 0) {
    own->no_arrival = later(own->no_arrival, no_arrival_before(fast, input, wanted, STAGES_FOLLOWED));
    return (Outlook){NEVER, own->no_arrival};
  }
  Time start = later(own->actor.clock, ring_arrival(input));
  Outlook outlook = {NEVER, NEVER};
  for (unsigned ports = outputs_left(stage); ports; ports &= ports - 1) {
    const Ring *output = stage->outputs[__builtin_ctz(ports)];
    Time room = ring_room(output), *no_room = &own->no_room[__builtin_ctz(ports)];
    outlook.known = earlier(outlook.known, later(start, room));
    if (room != NEVER) continue;
    if (later(start, *no_room) <= wanted)
      *no_room = later(*no_room, no_room_before(fast, output, wanted, STAGES_FOLLOWED));
    outlook.doubt = earlier(outlook.doubt, later(start, *no_room));
  }
  return outlook;
}

Outlook wavelet_outlook(FastBand *fast, Stage *stage, Time wanted) {
  const Ring *input = stage->input;
  if (!input) {
    bool may_come = !stage->in_teardown && position_input(stage->position) < PORT_NONE;
    return (Outlook){NEVER, may_come ? fast->floor + fast->band.machine->hop.latency : NEVER};
  }
  if (input->count == 0) return (Outlook){NEVER, no_arrival_before(fast, input, wanted, STAGES_FOLLOWED)};
  Time start = next_start(stage);
  unsigned outputs = start == NEVER ? 0 : stage_wanted(stage);
  Outlook outlook = {outputs ? NEVER : start, NEVER};
  for (; outputs; outputs &= outputs - 1) {
    Port port = (Port)__builtin_ctz(outputs);
    Time room = stage_room(&fast->band, stage, port);
    outlook.known = earlier(outlook.known, later(start, room));
    if (room == NEVER && stage->outputs[port])
      outlook.doubt = earlier(
          outlook.doubt, later(start, no_room_before(fast, stage->outputs[port], wanted, STAGES_FOLLOWED)));
  }
  return outlook;
}

Outlook stage_outlook(FastBand *fast, Stage *stage, Time wanted) {
  FastStage *own = fast_stage(stage);
  if (own->is_fixed && stage_is_plain(stage)) return plain_outlook(fast, stage, wanted);
  if (stage->crossbar) return crossbar_outlook(fast, stage);
  Outlook outlook = wavelet_outlook(fast, stage, wanted);
  outlook.known = earlier(outlook.known, next_flip(stage));
  const Core *core = own->is_fixed ? NULL : stage->router->core;
  if (core)
    outlook.doubt = earlier(outlook.doubt, later(fast_core(core)->actor.clock, fast->floor) +
                                               fast->band.machine->ramp_out.latency);
  return outlook;
}
