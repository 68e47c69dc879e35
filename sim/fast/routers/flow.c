// The moves of a stage. A plain one *flows*: it moves wavelet after wavelet in one loop, each at the latest
// of its arrival, its room and the cycle after the one before. Anything else goes through the machine's own
// rules, one copy at a time.
#include "fast/routers/flow.h"

#include "fast/routers/run_crossbar.h"
#include "isa/element.h"

static inline Outlook await_input(Stage *stage) {
  FastStage *own = fast_stage(stage);
  fast_ring(stage->input)->consumer_waits = true;
  return (Outlook){NEVER, later(own->actor.clock, own->no_arrival)};
}

static inline void note_moves(Stage *stage, Time last) {
  stage->acted = later(stage->acted, last);
  fast_stage(stage)->moved_from_link = position_input(stage->position) != PORT_C;
}

// The core of a stage with several positions may flip it at any time.
static inline Outlook minding_flips(const Stage *stage, Outlook outlook) {
  const FastStage *own = fast_stage(stage);
  return (Outlook){outlook.known, own->is_fixed ? outlook.doubt : own->actor.clock};
}

// The input is empty, or the output is full.
static inline Outlook await_ring(Stage *stage, int port) {
  FastStage *own = fast_stage(stage);
  const Ring *input = stage->input;
  if (input->count == 0) return await_input(stage);
  fast_ring(stage->outputs[port])->producer_waits = true;
  return (Outlook){NEVER, later(later(own->actor.clock, input->stamps[input->head]), own->no_room[port])};
}

// Half of all visits to a stage move nothing. They stay clear of this, which needs most of the registers.
__attribute__((noinline)) static Outlook flow_to_one(FastBand *fast, Stage *stage, Time stop, int port) {
  FastStage *own = fast_stage(stage);
  Ring *input = stage->input, *output = stage->outputs[port];
  Relay relay = ring_relay(input, output, own->actor.clock, stop);
  if (relay.moved > 0) {
    own->actor.clock = relay.end;
    note_moves(stage, relay.end - 1);
    if (fast->band.observed) stage->given[port] += relay.moved;
    ring_pushed(fast, output, relay.moved);
    ring_popped(fast, input, relay.moved);
  }
  return minding_flips(stage, relay.next != NEVER ? (Outlook){relay.next, NEVER} : await_ring(stage, port));
}

__attribute__((noinline)) static void count_copies(Stage *stage, unsigned ports) {
  for (; ports; ports &= ports - 1) stage->given[__builtin_ctz(ports)]++;
}

// The links in `lost` are not to be had before `stop`.
SPECIALIZED Outlook flow_to_many(FastBand *fast, Stage *stage, Time stop, unsigned lost) {
  FastStage *own = fast_stage(stage);
  Ring *input = stage->input;
  while (input->count > 0) {
    Time start = later(own->actor.clock, input->stamps[input->head]), last = stage->acted;
    unsigned wanted = position_outputs(stage->position) & ~stage->taken, left = 0;
    Outlook outlook = {NEVER, NEVER};
    for (unsigned ports = wanted; ports; ports &= ports - 1) {
      int port = __builtin_ctz(ports);
      Ring *output = stage->outputs[port];
      if (output->count == output->capacity) {
        fast_ring(output)->producer_waits = true;
        outlook.doubt = earlier(outlook.doubt, later(start, own->no_room[port]));
        left |= 1U << port;
        continue;
      }
      Time at = later(lost >> port & 1 ? later(start, stop) : start, output->stamps[output->tail]);
      if (at >= stop) {
        outlook.known = earlier(outlook.known, at);
        left |= 1U << port;
        continue;
      }
      ring_push_data(fast, output, ring_bits(input)[input->head], at);
      last = later(last, at);
    }
    if (left != wanted) {
      note_moves(stage, last);
      if (fast->band.observed) count_copies(stage, wanted & ~left);
    }
    stage->taken = left ? (uint8_t)(stage->taken | (wanted & ~left)) : 0;
    if (left) return outlook;
    own->actor.clock = last + 1;
    ring_pop_data(fast, input, last);
  }
  return await_input(stage);
}

void stage_note_move(Stage *stage, bool from_link, Time now) {
  FastStage *own = fast_stage(stage);
  own->moved_from_link = from_link;
  own->actor.clock = now + 1;
}

// Gives the first wavelet to each output that has room before `stop`. False if any still lacks it.
static bool spread(FastBand *fast, Stage *stage, Time stop) {
  Time start = next_start(stage);
  if (start >= stop) return false;
  for (unsigned wanted = stage_wanted(stage); wanted; wanted &= wanted - 1) {
    Port port = (Port)__builtin_ctz(wanted);
    Time at = later(start, stage_room(&fast->band, stage, port));
    if (at >= stop) continue;
    stage_give(&fast->band, stage, port, at);
    note_moves(stage, at);
  }
  if (stage_wanted(stage)) return false;
  Time last = later(start, stage->acted);
  stage_note_move(stage, position_input(stage->position) != PORT_C, last);
  stage_finish(&fast->band, stage, last);
  return true;
}

// Asks to be woken by each stamp that the stage lacks.
static void await_stamps(FastBand *fast, Stage *stage) {
  if (stage->input && stage->input->count == 0) fast_ring(stage->input)->consumer_waits = true;
  if (next_start(stage) == NEVER) return;
  for (unsigned wanted = stage_wanted(stage); wanted; wanted &= wanted - 1) {
    Port port = (Port)__builtin_ctz(wanted);
    if (stage_room(&fast->band, stage, port) == NEVER && stage->outputs[port])
      fast_ring(stage->outputs[port])->producer_waits = true;
  }
}

__attribute__((noinline)) static Outlook flow_in_general(FastBand *fast, Stage *stage, Time stop) {
  for (;;) {
    Time flip = next_flip(stage);
    if (spread(fast, stage, earlier(stop, flip))) continue;
    // A flip races with wavelets from a link.
    if (flip >= stop || wavelet_outlook(fast, stage, flip).doubt < flip) {
      await_stamps(fast, stage);
      return (Outlook){earlier(wavelet_outlook(fast, stage, LONG_AGO).known, flip),
                       fast_stage(stage)->actor.clock};
    }
    stage_flip(&fast->band, stage, flip);
    stage_note_move(stage, false, flip);
  }
}

__attribute__((noinline)) static Outlook flow_multicast(FastBand *fast, Stage *stage, Time stop) {
  fast->taken[SHORTCUT_FLOW_TO_MANY]++;
  return minding_flips(stage, flow_to_many(fast, stage, stop, 0));
}

Outlook stage_flow(FastBand *fast, Stage *stage, Time stop) {
  if (!stage_is_plain(stage)) return (stage->crossbar ? crossbar_flow : flow_in_general)(fast, stage, stop);
  unsigned outputs = position_outputs(stage->position);
  if (outputs & (outputs - 1)) return flow_multicast(fast, stage, stop);
  fast->taken[SHORTCUT_FLOW_TO_ONE]++;
  int port = __builtin_ctz(outputs);
  const Ring *output = stage->outputs[port];
  if (stage->input->count > 0 && output->count < output->capacity)
    return flow_to_one(fast, stage, stop, port);
  return minding_flips(stage, await_ring(stage, port));
}

Outlook stage_flow_once(FastBand *fast, Stage *stage, Time now, unsigned lost) {
  FastStage *own = fast_stage(stage);
  Outlook outlook = flow_to_many(fast, stage, now + 1, lost);
  own->actor.clock = later(own->actor.clock, now + 1);
  return outlook;
}
