// A stage *flows*: it moves wavelet after wavelet in one loop, each at the latest of its arrival, its room
// and the cycle after the one before. What is not plain data goes through the machine's own rules, one copy
// at a time.
#include "fast/routers/flow.h"

#include "fast/ahead.h"

// Each of the next three makes the stage's moves before the band's limit, and returns the time of the next.
// If that is NEVER, it has asked to be woken by the stamps that it lacks.

static inline Time flow_to_one(FastBand *fast, Stage *stage, int port) {
  Actor *actor = &fast_stage(stage)->actor;
  Ring *input = stage->input, *output = stage->outputs[port];
  Relay relay = ring_relay(input, output, actor->clock, fast->limit);
  if (relay.moved > 0) {
    actor->clock = relay.end;
    stage->acted = relay.end - 1;
    if (fast->band.is_profiled) stage->given[port] += relay.moved;
    ring_pushed(fast, output, relay.moved);
    ring_popped(fast, input, relay.moved);
    fast->taken[SHORTCUT_FLOW_TO_ONE]++;
  }
  if (relay.next == NEVER) ring_await(input->count == 0 ? input : output);
  return relay.next;
}

// Most forks have two outputs. This moves the wavelets that both of them can take.
static inline void flow_to_two(FastBand *fast, Stage *stage, int port, int other_port) {
  Ring *input = stage->input, *one = stage->outputs[port], *other = stage->outputs[other_port];
  uint32_t count =
      (uint32_t)earlier(input->count, earlier(one->capacity - one->count, other->capacity - other->count));
  Time now = fast_stage(stage)->actor.clock, limit = fast->limit;
  RingWalk from = ring_walk(input, input->head), to = ring_walk(one, one->tail),
           to_other = ring_walk(other, other->tail);
  uint32_t moved = 0;
  for (; moved < count; moved++) {
    Time start = later(now, *from.stamp), at = later(start, *to.stamp),
         other_at = later(start, *to_other.stamp);
    if (later(at, other_at) >= limit) break;
    now = later(at, other_at);
    *ring_walk_bits(&to) = *ring_walk_bits(&to_other) = *ring_walk_bits(&from);
    ring_walk_on(&to, at + one->latency);
    ring_walk_on(&to_other, other_at + other->latency);
    ring_walk_on(&from, now++ + input->credit);
  }
  if (moved == 0) return;
  fast_stage(stage)->actor.clock = now;
  stage->acted = now - 1;
  if (fast->band.is_profiled) {
    stage->given[port] += moved;
    stage->given[other_port] += moved;
  }
  ring_pushed(fast, one, moved);
  ring_pushed(fast, other, moved);
  ring_popped(fast, input, moved);
}

static inline Time flow_to_many(FastBand *fast, Stage *stage) {
  Actor *actor = &fast_stage(stage)->actor;
  Ring *input = stage->input;
  fast->taken[SHORTCUT_FLOW_TO_MANY]++;
  unsigned outputs = position_outputs(stage->position), others = outputs & (outputs - 1);
  while (input->count > 0) {
    if (!stage->taken && !(others & (others - 1)))
      flow_to_two(fast, stage, __builtin_ctz(outputs), __builtin_ctz(others));
    if (input->count == 0) break;
    Time start = later(actor->clock, input->stamps[input->head]), last = stage->acted, next = NEVER;
    unsigned wanted = outputs & ~stage->taken, left = 0;
    for (unsigned ports = wanted; ports; ports &= ports - 1) {
      int port = __builtin_ctz(ports);
      Ring *output = stage->outputs[port];
      Time at = later(start, ring_room(output));
      if (at >= fast->limit) {
        if (at == NEVER) ring_await(output);
        next = earlier(next, at);
        left |= 1U << port;
        continue;
      }
      ring_push_data(fast, output, ring_bits(input)[input->head], at);
      if (fast->band.is_profiled) stage->given[port]++;
      last = later(last, at);
    }
    stage->acted = last;
    stage->taken = left ? (uint8_t)(stage->taken | (wanted & ~left)) : 0;
    if (left) return next;
    actor->clock = last + 1;
    ring_pop_data(fast, input, last);
  }
  ring_await(input);
  return NEVER;
}

// It moves only the first wavelet, and returns GO_ON if that has gone.
__attribute__((noinline)) static Time flow_by_the_book(FastBand *fast, Stage *stage) {
  Actor *actor = &fast_stage(stage)->actor;
  if (stage->input && stage->input->count == 0) ring_await(stage->input);
  Time start = later(stage_start_time(stage), actor->clock), next = NEVER;
  if (start >= fast->limit) return start;
  for (unsigned wanted = stage_wanted(stage); wanted; wanted &= wanted - 1) {
    Port port = (Port)__builtin_ctz(wanted);
    Time at = later(start, stage_room(&fast->band, stage, port));
    if (at < fast->limit)
      stage_give(&fast->band, stage, port, at);
    else if (at != NEVER)
      next = earlier(next, at);
    else if (stage->outputs[port])
      ring_await(stage->outputs[port]);
  }
  if (stage_wanted(stage)) return next;
  actor->clock = later(start, stage->acted) + 1;
  stage_finish(&fast->band, stage, actor->clock - 1);
  return GO_ON;
}

static inline Time flow(FastBand *fast, Stage *stage) {
  unsigned outputs = position_outputs(stage->position);
  if (!stage->input || stage->input->marked || !fast_stage(stage)->is_wired)
    return flow_by_the_book(fast, stage);
  return outputs & (outputs - 1) ? flow_to_many(fast, stage)
                                 : flow_to_one(fast, stage, __builtin_ctz(outputs));
}

void ahead_run_stage(FastBand *fast, Stage *stage) {
  Time next = GO_ON;
  while (next == GO_ON) next = flow(fast, stage);
  if (next != NEVER) schedule_defer(&fast->schedule, &fast_stage(stage)->actor, next);
}
