// The moves of a stage: in bulk, one by one, or of any kind, as each is needed.
#include "engine/flow.h"

#include "isa/element.h"

static inline Outlook await_input(Stage *stage) {
  stage->input->consumer_waits = true;
  return (Outlook){NEVER, later(stage->actor.clock, stage->no_arrival)};
}

static inline void note_moves(Stage *stage, Time last) {
  stage->acted = later(stage->acted, last);
  stage->moved_from_link = position_input(stage->position) != PORT_C;
}

static inline Outlook flow_to_one(Band *band, Stage *stage, Time stop) {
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
  if (known != NEVER) return (Outlook){known, NEVER};
  if (input->count == 0) return await_input(stage);
  output->producer_waits = true;
  return (Outlook){NEVER, later(later(now, input->stamps[from]), stage->no_room[0])};
}

// The links in `lost` are not to be had before `stop`.
SPECIALIZED Outlook flow_to_many(Band *band, Stage *stage, Time stop, unsigned lost) {
  Ring *input = stage->input;
  unsigned all = position_outputs(stage->position), taken = stage->taken;
  for (; input->count > 0; taken = 0) {
    Time start = later(stage->actor.clock, input->stamps[input->head]), last = stage->acted;
    Outlook outlook = {NEVER, NEVER};
    for (int i = 0; i < stage->fan_count; i++) {
      unsigned bit = 1U << stage->fan_ports[i];
      if (taken & bit) continue;
      Ring *output = stage->fan[i];
      if (output->count == output->capacity) {
        output->producer_waits = true;
        outlook.doubt = earlier(outlook.doubt, later(start, stage->no_room[i]));
        continue;
      }
      Time at = later(lost & bit ? later(start, stop) : start, output->stamps[output->tail]);
      if (at >= stop) {
        outlook.known = earlier(outlook.known, at);
        continue;
      }
      ring_push_data(band, output, ring_bits(input)[input->head], at);
      taken |= bit;
      last = later(last, at);
      if (band->observed) stage->given[stage->fan_ports[i]]++;
    }
    if (taken != stage->taken) note_moves(stage, last);
    stage->taken = (uint8_t)taken;
    if (taken != all) return outlook;
    stage->taken = 0;
    stage->actor.clock = last + 1;
    ring_pop_data(band, input, last);
  }
  return await_input(stage);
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

__attribute__((noinline)) static Outlook flow_in_general(Band *band, Stage *stage, Time stop) {
  for (;;) {
    Time flip = stage_flip_time(stage);
    if (spread(band, stage, earlier(stop, flip))) continue;
    // A flip races with wavelets from a link.
    if (flip >= stop || wavelet_outlook(band, stage, flip).doubt < flip) {
      await_stamps(band, stage);
      return (Outlook){earlier(wavelet_outlook(band, stage, LONG_AGO).known, flip), stage->actor.clock};
    }
    stage_flip(band, stage, flip);
  }
}

Outlook stage_flow(Band *band, Stage *stage, Time stop) {
  if (!stage_is_plain(stage)) return flow_in_general(band, stage, stop);
  Outlook outlook = stage->fan_count == 1 && !stage->taken ? flow_to_one(band, stage, stop)
                                                           : flow_to_many(band, stage, stop, 0);
  if (!stage->is_fixed) outlook.doubt = stage->actor.clock; // its core may flip it
  return outlook;
}

Outlook stage_flow_once(Band *band, Stage *stage, Time now, unsigned lost) {
  Outlook outlook = flow_to_many(band, stage, now + 1, lost);
  stage->actor.clock = later(stage->actor.clock, now + 1);
  return outlook;
}
