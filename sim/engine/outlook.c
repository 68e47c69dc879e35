// A stage that lacks a stamp waits for another, which may wait for a third. Following a few of them usually
// ends at a core, whose clock is well ahead.
#include "engine/outlook.h"

#include "core/core.h"

enum { STAGES_FOLLOWED = 4 };

static Time no_arrival_before(const Band *band, const Ring *ring, Time wanted, int depth);
static Time no_room_before(const Band *band, const Ring *ring, Time wanted, int depth);

// NULL unless the actor is a stage whose next moves follow from its rings alone.
static inline Stage *plain_stage(const Band *band, Actor *actor, int depth) {
  Stage *stage = actor->kind == ACTOR_STAGE && depth > 0 && !band->caution.paced ? (Stage *)actor : NULL;
  return stage && stage->is_fixed && stage->fan_count && stage->input && !stage->input->marked ? stage : NULL;
}

// That holds only while its core leaves the stage alone.
static inline Time promise(Stage *stage, Time time) {
  stage->promised = later(stage->promised, time);
  stage->promised_position = stage->position;
  return time;
}

// The stage, which has a wavelet, is not done with it before this.
static inline Time no_finish_before(const Band *band, const Stage *stage, Time time, Time wanted, int depth) {
  time = later(time, ring_arrival(stage->input));
  for (int i = 0; i < stage->fan_count && time <= wanted; i++) {
    if (stage->taken >> stage->fan_ports[i] & 1) continue;
    Time room = ring_room(stage->fan[i]);
    time = later(time, room == NEVER ? no_room_before(band, stage->fan[i], wanted, depth) : room);
  }
  return time;
}

// For a full ring.
static Time no_room_before(const Band *band, const Ring *ring, Time wanted, int depth) {
  Time time = later(ring->consumer->clock, band->floor);
  wanted -= ring->credit;
  Stage *stage = time <= wanted ? plain_stage(band, ring->consumer, depth) : NULL;
  if (stage && stage->input == ring)
    time = promise(stage, no_finish_before(band, stage, time, wanted, depth - 1));
  return time + ring->credit;
}

// For an empty ring.
static Time no_arrival_before(const Band *band, const Ring *ring, Time wanted, int depth) {
  Time time = later(ring->producer->clock, band->floor);
  wanted -= ring->latency;
  Stage *stage = time <= wanted ? plain_stage(band, ring->producer, depth) : NULL;
  if (!stage) return time + ring->latency;
  if (stage->input->count == 0)
    time = later(time, no_arrival_before(band, stage->input, wanted, depth - 1));
  else if (stage->taken >> port_opposite((Port)ring->port) & 1 && ring->port < PORT_C)
    time = no_finish_before(band, stage, time, wanted, depth - 1) + 1;
  else
    time = later(time, ring_arrival(stage->input));
  return promise(stage, time) + ring->latency;
}

// Each bound that is found is kept, as it holds for every later stamp too.
static inline Outlook plain_outlook(const Band *band, Stage *stage, Time wanted) {
  const Ring *input = stage->input;
  if (input->count == 0) {
    stage->no_arrival = later(stage->no_arrival, no_arrival_before(band, input, wanted, STAGES_FOLLOWED));
    return (Outlook){NEVER, stage->no_arrival};
  }
  Time start = later(stage->actor.clock, ring_arrival(input));
  Outlook outlook = {NEVER, NEVER};
  for (int i = 0; i < stage->fan_count; i++) {
    if (stage->taken >> stage->fan_ports[i] & 1) continue;
    Time room = ring_room(stage->fan[i]), *no_room = &stage->no_room[i];
    outlook.known = earlier(outlook.known, later(start, room));
    if (room != NEVER) continue;
    if (later(start, *no_room) <= wanted)
      *no_room = later(*no_room, no_room_before(band, stage->fan[i], wanted, STAGES_FOLLOWED));
    outlook.doubt = earlier(outlook.doubt, later(start, *no_room));
  }
  return outlook;
}

Outlook wavelet_outlook(Band *band, Stage *stage, Time wanted) {
  const Ring *input = stage->input;
  if (!input) {
    bool may_come = !stage->in_teardown && position_input(stage->position) < PORT_NONE;
    return (Outlook){NEVER, may_come ? band->floor + band->machine->hop.latency : NEVER};
  }
  if (input->count == 0) return (Outlook){NEVER, no_arrival_before(band, input, wanted, STAGES_FOLLOWED)};
  Time start = stage_start_time(stage);
  unsigned outputs = start == NEVER ? 0 : stage_wanted(stage);
  Outlook outlook = {outputs ? NEVER : start, NEVER};
  for (; outputs; outputs &= outputs - 1) {
    Port port = (Port)__builtin_ctz(outputs);
    Time room = stage_room(band, stage, port);
    outlook.known = earlier(outlook.known, later(start, room));
    if (room == NEVER && stage->outputs[port])
      outlook.doubt = earlier(
          outlook.doubt, later(start, no_room_before(band, stage->outputs[port], wanted, STAGES_FOLLOWED)));
  }
  return outlook;
}

Outlook stage_outlook(Band *band, Stage *stage, Time wanted) {
  if (stage->is_fixed && stage_is_plain(stage)) return plain_outlook(band, stage, wanted);
  Outlook outlook = wavelet_outlook(band, stage, wanted);
  outlook.known = earlier(outlook.known, stage_flip_time(stage));
  const Core *core = stage->is_fixed ? NULL : stage->router->core;
  if (core)
    outlook.doubt =
        earlier(outlook.doubt, later(core->actor.clock, band->floor) + band->machine->ramp_out.latency);
  return outlook;
}
