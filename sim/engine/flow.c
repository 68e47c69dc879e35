// The outlook of a stage, and its moves: in bulk, one by one, or of any kind, as each is needed.
#include "engine/flow.h"

#include "core/core.h"

// No wavelet arrives in the empty ring before this. Looking one stage further back often reaches a core.
static inline Time no_arrival_before(const Band *band, const Ring *ring) {
  Time sent = later(ring->producer->clock, band->floor);
  Stage *feeder = ring->producer->kind == ACTOR_STAGE ? (Stage *)ring->producer : NULL;
  const Ring *source = feeder && feeder->is_fixed ? feeder->input : NULL;
  if (source && !band->caution.paced) {
    sent = later(sent, source->count ? ring_arrival(source)
                                     : later(source->producer->clock, band->floor) + source->latency);
    feeder->promised = later(feeder->promised, sent);
    feeder->promised_port = source->port;
  }
  return sent + ring->latency;
}

// The full ring has no slot free before this.
static inline Time no_room_before(const Band *band, const Ring *ring) {
  return later(ring->consumer->clock, band->floor) + ring->credit;
}

static Outlook wavelet_outlook(Band *band, Stage *stage) {
  Time start = stage_start_time(stage);
  if (start == NEVER || !stage_wanted(stage)) return (Outlook){start, NEVER};
  Outlook outlook = {NEVER, NEVER};
  for (unsigned wanted = stage_wanted(stage); wanted; wanted &= wanted - 1) {
    Port port = (Port)__builtin_ctz(wanted);
    Time room = stage_room(band, stage, port);
    outlook.known = earlier(outlook.known, later(start, room));
    if (room == NEVER && stage->outputs[port])
      outlook.doubt = earlier(outlook.doubt, later(start, no_room_before(band, stage->outputs[port])));
  }
  return outlook;
}

static inline Outlook input_outlook(Band *band, Stage *stage) {
  const Ring *input = stage->input;
  if (input)
    return input->count ? wavelet_outlook(band, stage) : (Outlook){NEVER, no_arrival_before(band, input)};
  bool may_come = !stage->in_teardown && position_input(stage->position) < PORT_NONE;
  return (Outlook){NEVER, may_come ? band->floor + band->machine->hop.latency : NEVER};
}

Outlook stage_outlook(Band *band, Stage *stage) {
  Outlook outlook = input_outlook(band, stage);
  outlook.known = earlier(outlook.known, stage_flip_time(stage));
  const Core *core = stage->is_fixed ? NULL : stage->router->core;
  if (core)
    outlook.doubt =
        earlier(outlook.doubt, later(core->actor.clock, band->floor) + band->machine->ramp_out.latency);
  return outlook;
}

// The rest of the file, but for flow_in_general, is for whole data wavelets and a stage that has a fan.
static inline void note_moves(Stage *stage, Time last) {
  stage->acted = later(stage->acted, last);
  stage->moved_from_link = position_input(stage->position) != PORT_C;
}

static inline Time flow_to_one(Band *band, Stage *stage, Time stop) {
  Ring *input = stage->input, *output = stage->fan[0];
  uint32_t room = output->capacity - output->count, most = input->count < room ? input->count : room;
  uint32_t from = input->head, to = output->tail, moved = 0;
  uint32_t from_end = input->capacity, to_end = output->capacity;
  Time now = stage->actor.clock, latency = output->latency, credit = input->credit, known = NEVER;
  for (; moved < most; moved++) {
    Time at = later(now, later(input->stamps[from], output->stamps[to]));
    if (at >= stop) {
      known = at;
      break;
    }
    output->stamps[to] = at + latency;
    output->stamps[to + to_end] = input->stamps[from + from_end]; // the bits
    input->stamps[from] = at + credit;
    from = from + 1 == from_end ? 0 : from + 1;
    to = to + 1 == to_end ? 0 : to + 1;
    now = at + 1;
  }
  if (moved > 0) {
    stage->actor.clock = now;
    note_moves(stage, now - 1);
    if (band->observed) stage->given[stage->fan_ports[0]] += moved;
    ring_pushed(band, output, moved);
    ring_popped(band, input, moved);
  }
  if (known == NEVER) *(input->count == 0 ? &input->consumer_waits : &output->producer_waits) = true;
  return known;
}

static inline Time flow_to_many(Band *band, Stage *stage, Time stop) {
  Ring *input = stage->input;
  unsigned all = position_outputs(stage->position);
  while (input->count > 0) {
    Time start = later(stage->actor.clock, input->stamps[input->head]), known = NEVER;
    for (int i = 0; i < stage->fan_count; i++) {
      Ring *output = stage->fan[i];
      if (stage->taken >> stage->fan_ports[i] & 1) continue;
      Time at = later(start, ring_room(output));
      if (at >= stop) {
        known = earlier(known, at);
        if (at == NEVER) output->producer_waits = true;
        continue;
      }
      ring_push_data(band, output, ring_bits(input)[input->head], at);
      stage->taken |= 1U << stage->fan_ports[i];
      note_moves(stage, at);
      if (band->observed) stage->given[stage->fan_ports[i]]++;
    }
    if (stage->taken != all) return known;
    Time last = later(start, stage->acted);
    note_moves(stage, last);
    stage->taken = 0;
    stage->actor.clock = last + 1;
    ring_pop_data(band, input, last);
  }
  input->consumer_waits = true;
  return NEVER;
}

// Gives the first wavelet to each output that has room before `stop`. False if any still lacks it.
static bool spread(Band *band, Stage *stage, Time stop) {
  Time start = stage_start_time(stage);
  if (start >= stop) return false;
  for (unsigned wanted = stage_wanted(stage); wanted; wanted &= wanted - 1) {
    Port port = (Port)__builtin_ctz(wanted);
    Time at = later(start, stage_room(band, stage, port));
    if (at < stop) stage_give(band, stage, port, at);
  }
  if (stage_wanted(stage)) return false;
  stage_finish(band, stage, start);
  return true;
}

// Asks to be woken by each stamp that the stage lacks.
static void await_stamps(Band *band, Stage *stage) {
  if (stage->input && stage->input->count == 0) stage->input->consumer_waits = true;
  if (stage_start_time(stage) == NEVER) return;
  for (unsigned wanted = stage_wanted(stage); wanted; wanted &= wanted - 1) {
    Port port = (Port)__builtin_ctz(wanted);
    if (stage_room(band, stage, port) == NEVER && stage->outputs[port])
      stage->outputs[port]->producer_waits = true;
  }
}

__attribute__((noinline)) static Time flow_in_general(Band *band, Stage *stage, Time stop) {
  for (;;) {
    Time flip = stage_flip_time(stage);
    if (spread(band, stage, earlier(stop, flip))) continue;
    // A flip races with wavelets from a link.
    if (flip >= stop || input_outlook(band, stage).doubt < flip) {
      await_stamps(band, stage);
      return earlier(wavelet_outlook(band, stage).known, flip);
    }
    stage_flip(band, stage, flip);
  }
}

Time stage_flow(Band *band, Stage *stage, Time stop) {
  const Ring *input = stage->input;
  if (!input || input->marked || stage->fan_count == 0 || (stage->flips && stage_flip_time(stage) != NEVER))
    return flow_in_general(band, stage, stop);
  return stage->fan_count == 1 && !stage->taken ? flow_to_one(band, stage, stop)
                                                : flow_to_many(band, stage, stop);
}
