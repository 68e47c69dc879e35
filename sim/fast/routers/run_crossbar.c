// Moves whole stretches of a message at a time, and settles which header goes next.
#include "fast/routers/run_crossbar.h"

#include "fast/cores/stall.h"
#include "fast/routers/flow.h"

// The first cycle in which an input may move, whatever it holds.
static inline Time input_free(const FastBand *fast, const Stage *stage, Port input) {
  return later(fast_crossbar(stage->crossbar)->input_clocks[input],
               later(fast_stage(stage)->actor.clock, fast->floor));
}

// When the input's first wavelet moves if no other takes its turn, or NEVER.
static inline Time move_time(FastBand *fast, Stage *stage, Port input, Port output) {
  Time free = later(input_free(fast, stage, input), fast_crossbar(stage->crossbar)->output_clocks[output]);
  return later(free, crossbar_ready(&fast->band, stage, input, output));
}

// A ring that is not there yet is made when its first wavelet is sent.
static inline Time no_arrival_before(const FastBand *fast, const Stage *stage, Port input) {
  const Machine *machine = fast->band.machine;
  if (stage->inputs[input]) return ring_quiet_until(fast, stage->inputs[input]);
  return fast->floor + (input == PORT_C ? machine->ramp_out.latency : machine->hop.latency);
}

// No header that is not yet at the front of the input can move before this.
static inline Time no_new_header_before(const FastBand *fast, const Stage *stage, Port input) {
  const Ring *ring = stage->inputs[input];
  Time free = input_free(fast, stage, input), left = stage->crossbar->passages[input].left;
  if (!ring || ring->count == 0) return later(free, no_arrival_before(fast, stage, input)) + left;
  if (left == 0) left = 1 + (Time)bits_get(HEADER_LENGTH, ring_bits(ring)[ring->head]);
  return later(free, ring_arrival(ring)) + left;
}

// Whether the input's header is sure to be the one that takes the output at `now`.
static inline bool header_wins(FastBand *fast, Stage *stage, Port input, Port output, Time now) {
  unsigned asking = 1U << input;
  for (Port other = PORT_L; other < PORT_NONE; other++) {
    if (other == input || !(crossbar_turns(other) >> output & 1)) continue;
    if (crossbar_output(stage, other) != output) {
      if (no_new_header_before(fast, stage, other) <= now) return false;
      continue;
    }
    Time time = move_time(fast, stage, other, output);
    if (time < now) return false;
    if (time == now) asking |= 1U << other;
  }
  return crossbar_winner(stage->crossbar, output, asking) == input;
}

// Moves the input's first wavelet at `now`, and as much more of its message as can go before `stop`.
static inline void pass_on(FastBand *fast, Stage *stage, Port input, Port output, Time now, Time stop) {
  Crossbar *crossbar = stage->crossbar;
  Ring *from = stage->inputs[input], *to = stage->outputs[output];
  Time end = now + 1;
  if (from->marked || (output == PORT_C && stage->filtered)) {
    crossbar_move(&fast->band, stage, input, output, now);
  } else {
    bool is_header = crossbar->passages[input].left == 0;
    if (is_header) crossbar_note_header(crossbar, input, output, ring_bits(from)[from->head]);
    Relay relay = ring_relay_some(from, to, now, stop, crossbar->passages[input].left + is_header);
    crossbar_note_payload(crossbar, input, relay.moved - is_header);
    end = relay.end;
    stage->acted = later(stage->acted, end - 1);
    if (fast->band.observed) stage->given[output] += relay.moved;
    ring_pushed(fast, to, relay.moved);
    ring_popped(fast, from, relay.moved);
    fast->taken[SHORTCUT_WORM]++;
  }
  fast_crossbar(crossbar)->input_clocks[input] = fast_crossbar(crossbar)->output_clocks[output] = end;
}

// Makes the input's moves that are settled. Returns the time of the next, or NEVER if it lacks a stamp or an
// output; then it asks to be woken by the stamp.
static inline Time run_input(FastBand *fast, Stage *stage, Port input, Time stop, bool *has_moved) {
  for (;; *has_moved = true) {
    Port output = crossbar_output(stage, input);
    if (output == PORT_NONE) {
      if (stage->inputs[input]->count == 0) fast_ring(stage->inputs[input])->consumer_waits = true;
      return NEVER;
    }
    Time now = move_time(fast, stage, input, output);
    if (now == NEVER && stage->outputs[output]) fast_ring(stage->outputs[output])->producer_waits = true;
    if (now >= stop) return now;
    if (!stage->crossbar->passages[input].left && !header_wins(fast, stage, input, output, now)) return now;
    pass_on(fast, stage, input, output, now, stop);
  }
}

// One input's move can free an output for another, or settle its doubt. So while any other has a wavelet, all
// are tried again after a move.
Outlook crossbar_flow(FastBand *fast, Stage *stage, Time stop) {
  for (;;) {
    Time next = NEVER;
    bool is_stale = false, any_waits = false;
    for (Port input = PORT_L; input < PORT_NONE; input++) {
      if (!stage->inputs[input]) continue;
      bool has_moved = false;
      next = earlier(next, run_input(fast, stage, input, stop, &has_moved));
      is_stale |= has_moved && any_waits;
      any_waits |= stage->inputs[input]->count > 0;
    }
    if (!is_stale) return (Outlook){next, fast_stage(stage)->actor.clock};
  }
}

Outlook crossbar_outlook(FastBand *fast, Stage *stage) {
  Outlook outlook = {NEVER, NEVER};
  for (Port input = PORT_L; input < PORT_NONE; input++) {
    if (!stage->inputs[input] || stage->inputs[input]->count == 0)
      outlook.doubt = earlier(outlook.doubt, no_arrival_before(fast, stage, input));
    Port output = crossbar_output(stage, input);
    if (output == PORT_NONE) continue;
    Time time = move_time(fast, stage, input, output);
    outlook.known = earlier(outlook.known, time);
    if (time == NEVER && stage->outputs[output])
      outlook.doubt = earlier(outlook.doubt, ring_quiet_until(fast, stage->outputs[output]));
  }
  return outlook;
}
