// The moves of a stage: in bulk, one by one, or of any kind, as each is needed.
#include "engine/flow.h"

#include "engine/outlook.h"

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
    if (flip >= stop || wavelet_outlook(band, stage, flip).doubt < flip) {
      await_stamps(band, stage);
      return earlier(wavelet_outlook(band, stage, LONG_AGO).known, flip);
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
