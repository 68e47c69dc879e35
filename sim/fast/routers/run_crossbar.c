// Runs a crossbar ahead. A message that holds its output depends on nobody, so its payload flows as a plain
// stage's wavelets do. Only a header has rivals: it may take a free output in some cycle once no other input
// can have a header for that output by then. The stamps and clocks that are known give each input such a
// bound. If one is too early, the header is in doubt, and the floor settles it.
//
// Each input and each output is an actor with its own clock. So a wavelet or a free slot wakes only the
// message that waits for it, and one message may be far ahead of another that crosses it.
#include "fast/ahead.h"
#include "fast/cores/stall.h"
#include "fast/routers/flow.h"
#include "isa/element.h"

// The first cycle in which an input may move, whatever it holds.
static inline Time input_free(const FastBand *fast, const Stage *stage, Port input) {
  return later(fast_crossbar(stage->crossbar)->inputs[input].actor.clock, fast->floor);
}

// When the input's first wavelet moves if no other takes its turn, or NEVER.
static inline Time move_time(FastBand *fast, Stage *stage, Port input, Port output) {
  Time free =
      later(input_free(fast, stage, input), fast_crossbar(stage->crossbar)->outputs[output].actor.clock);
  return later(free, crossbar_ready(&fast->band, stage, input, output));
}

// A ring that is not there yet is made when its first wavelet is sent.
static inline Time no_arrival_before(const FastBand *fast, const Stage *stage, Port input) {
  const Machine *machine = fast->band.machine;
  if (stage->inputs[input]) return ring_quiet_until(fast, stage->inputs[input]);
  return fast->floor + (input == PORT_C ? machine->ramp_out.latency : machine->hop.latency - fast->lag);
}

// ---- Headers

// No header that is not yet at the front of the input can move before this.
static inline Time no_new_header_before(const FastBand *fast, const Stage *stage, Port input) {
  const Ring *ring = stage->inputs[input];
  Time free = input_free(fast, stage, input), left = stage->crossbar->passages[input].left;
  if (!ring || ring->count == 0) return later(free, no_arrival_before(fast, stage, input)) + left;
  if (left == 0) left = 1 + (Time)bits_get(HEADER_LENGTH, ring_bits(ring)[ring->head]);
  return later(free, ring_arrival(ring)) + left;
}

typedef enum Verdict { VERDICT_WINS, VERDICT_LOSES, VERDICT_IN_DOUBT } Verdict;

// Whether the input's header is the one that takes a free output at `now`.
static inline Verdict judge_header(FastBand *fast, Stage *stage, Port input, Port output, Time now) {
  unsigned asking = 1U << input;
  bool is_in_doubt = false;
  for (Port other = PORT_L; other < PORT_NONE; other++) {
    if (other == input || !(crossbar_turns(other) >> output & 1)) continue;
    if (crossbar_output(stage, other) != output) {
      is_in_doubt |= now > fast->floor && no_new_header_before(fast, stage, other) <= now;
      continue;
    }
    Time time = move_time(fast, stage, other, output);
    if (time < now) return VERDICT_LOSES;
    if (time == now) asking |= 1U << other;
  }
  if (crossbar_winner(stage->crossbar, output, asking) != input) return VERDICT_LOSES;
  return is_in_doubt ? VERDICT_IN_DOUBT : VERDICT_WINS;
}

// ---- Moving

static inline Time await_room(Stage *stage, Port input, Port output) {
  fast_crossbar(stage->crossbar)->outputs[output].want_room |= 1U << input;
  if (stage->outputs[output]) ring_await_room(stage->outputs[output]);
  return NEVER;
}

static inline Time await_turn(Stage *stage, Port input, Port output) {
  fast_crossbar(stage->crossbar)->outputs[output].want_turn |= 1U << input;
  return NEVER;
}

// Follows a move that ends at `end`. If that was its message's last, others may have the output.
static inline void note_move(FastBand *fast, Crossbar *crossbar, Port input, Port output, Time end) {
  FastCrossbar *own = fast_crossbar(crossbar);
  own->inputs[input].actor.clock = own->outputs[output].actor.clock = end;
  if (crossbar->passages[input].left) return;
  for (uint8_t *waiting = &own->outputs[output].want_turn; *waiting; *waiting &= *waiting - 1)
    schedule_wake(&fast->schedule, &own->inputs[__builtin_ctz(*waiting)].actor);
}

// The input has only whole data, and the output takes every wavelet.
static inline bool can_flow(const Stage *stage, Port input, Port output) {
  return !stage->inputs[input]->marked && !(output == PORT_C && stage->filtered) && stage->outputs[output];
}

// Each of the next two moves some of the input's wavelets, or none. It returns GO_ON, or what run_input does.

// Moves what it can of the message that holds an output, from `now` on, and its header first if `has_header`.
static inline Time flow(FastBand *fast, Stage *stage, Port input, bool has_header, Time now, Time stop) {
  Crossbar *crossbar = stage->crossbar;
  const Passage *passage = &crossbar->passages[input];
  Port output = (Port)passage->output;
  Ring *from = stage->inputs[input], *to = stage->outputs[output];
  Relay relay = ring_relay_some(from, to, now, stop, passage->left + has_header);
  if (relay.moved > 0) {
    crossbar_note_payload(crossbar, input, relay.moved - has_header);
    note_move(fast, crossbar, input, output, relay.end);
    stage->acted = later(stage->acted, relay.end - 1);
    if (fast->band.is_profiled) stage->given[output] += relay.moved;
    ring_pushed(fast, to, relay.moved);
    ring_popped(fast, from, relay.moved);
    fast->taken[SHORTCUT_WORM]++;
  }
  if (relay.next != NEVER) return relay.next;
  return passage->left && from->count > 0 ? await_room(stage, input, output) : GO_ON;
}

__attribute__((noinline)) static Time move_first(FastBand *fast, Stage *stage, Port input, Time stop) {
  Crossbar *crossbar = stage->crossbar;
  Port output = crossbar_wanted(stage, input);
  bool is_header = crossbar->passages[input].left == 0;
  if (output == PORT_NONE) return NEVER;
  if (is_header && crossbar->held >> output & 1) return await_turn(stage, input, output);
  Time now = move_time(fast, stage, input, output);
  if (now == NEVER) return await_room(stage, input, output);
  if (now >= stop) return now;
  Verdict verdict = is_header ? judge_header(fast, stage, input, output, now) : VERDICT_WINS;
  if (verdict != VERDICT_WINS) return verdict == VERDICT_LOSES ? await_turn(stage, input, output) : now;
  if (is_header && can_flow(stage, input, output)) {
    const Ring *ring = stage->inputs[input];
    crossbar_note_header(crossbar, input, output, ring_bits(ring)[ring->head]);
    return flow(fast, stage, input, true, now, stop);
  }
  crossbar_move(&fast->band, stage, input, output, now);
  note_move(fast, crossbar, input, output, now + 1);
  return GO_ON;
}

// Makes the input's moves that are settled, and returns the time of the next. If that is NEVER, it has asked
// to be woken by the wavelet, the room or the turn that it lacks.
SPECIALIZED Time run_input(FastBand *fast, Stage *stage, Port input, Time stop) {
  const Passage *passage = &stage->crossbar->passages[input];
  Ring *ring = stage->inputs[input];
  while (ring->count > 0) {
    Time next = passage->left && can_flow(stage, input, (Port)passage->output)
                    ? flow(fast, stage, input, false, input_free(fast, stage, input), stop)
                    : move_first(fast, stage, input, stop);
    if (next != GO_ON) return next;
  }
  ring_await(ring);
  return NEVER;
}

static void visit_input(FastBand *fast, CrossbarPort *input) {
  Time next = run_input(fast, input->stage, (Port)input->port, fast->limit);
  if (next != NEVER) schedule_defer(&fast->schedule, &input->actor, next);
}

// An output is woken by a free slot.
void ahead_run_port(FastBand *fast, CrossbarPort *port) {
  if (port->actor.kind == ACTOR_CROSSBAR_INPUT) {
    visit_input(fast, port);
    return;
  }
  unsigned waiting = port->want_room;
  port->want_room = 0;
  for (; waiting; waiting &= waiting - 1)
    visit_input(fast, &fast_crossbar(port->stage->crossbar)->inputs[__builtin_ctz(waiting)]);
}
