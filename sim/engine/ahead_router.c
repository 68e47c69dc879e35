// Runs routers ahead. A stage that has its links to itself depends only on the stamps in its rings, so it
// moves wavelets as soon as those are known. The others are paced: their router's junction moves them cycle
// by cycle, as the reference engine does, once nothing unknown can still compete.
#include "engine/engine.h"
#include "fabric/router.h"

// A flip races with wavelets from a link.
static bool is_paced(const Band *band, const Stage *stage) {
  return stage->contested || band->caution.paced ||
         (stage->flips != stage->input && stage_flip_time(stage) != NEVER);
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

static Time stop_time(const Band *band, const Router *router) {
  return router->hold < band->limit ? router->hold + 1 : band->limit;
}

// The common case: data, and one output that is a ring.
static void forward_data(Band *band, Stage *stage, Time stop) {
  Ring *input = stage->input;
  unsigned outputs = position_outputs(stage->position);
  if (!input || outputs == 0 || (outputs & (outputs - 1)) || stage->filtered) return;
  Port port = (Port)__builtin_ctz(outputs);
  Ring *output = stage->outputs[port];
  if (!output || stage->taken) return;
  uint32_t most =
      input->count < output->capacity - output->count ? input->count : output->capacity - output->count;
  uint32_t from = input->head, to = output->tail, moved = 0;
  Time now = stage->actor.clock;
  for (; moved < most && !(input->marked && ring_marks(input)[from] != MARK_DATA); moved++) {
    Time at = later(now, later(input->stamps[from], output->stamps[to]));
    if (at >= stop) break;
    ring_bits(output)[to] = ring_bits(input)[from];
    output->stamps[to] = at + output->latency;
    input->stamps[from] = at + input->credit;
    from = ring_slot(input, from + 1);
    to = ring_slot(output, to + 1);
    now = at + 1;
  }
  if (moved == 0) return;
  stage->actor.clock = now;
  stage->acted = now - 1;
  stage->moved_from_link = input->port != PORT_C;
  stage->given[port] += moved;
  ring_popped(band, input, moved);
  ring_pushed(band, output, moved);
}

// Gives the first wavelet to each output whose room is known. Returns the earliest move that must wait for
// `stop` to pass, or NEVER.
static Time spread(Band *band, Stage *stage, Time start, Time stop) {
  Time due = NEVER;
  for (unsigned wanted = stage_wanted(stage); wanted; wanted &= wanted - 1) {
    Port port = (Port)__builtin_ctz(wanted);
    Time at = later(start, stage_room(band, stage, port));
    if (at < stop)
      stage_give(band, stage, port, at);
    else
      due = earlier(due, at);
  }
  return due;
}

// Returns when it has a move that must wait for `stop` to pass, or NEVER.
static Time run_freely(Band *band, Stage *stage, Time stop) {
  while (!is_paced(band, stage)) {
    forward_data(band, stage, stop);
    Time flip = stage_flip_time(stage), start = stage_start_time(stage);
    if (earlier(flip, start) >= stop)
      return earlier(flip, start) == NEVER ? NEVER : stage_next_time(band, stage);
    if (flip != NEVER) {
      stage_flip(band, stage, flip);
      continue;
    }
    Time due = spread(band, stage, start, stop);
    if (stage_wanted(stage)) return due;
    stage_finish(band, stage, later(start, stage->acted));
  }
  return NEVER;
}

void ahead_run_stage(Band *band, Actor *actor) {
  Stage *stage = (Stage *)actor;
  Router *router = stage->router;
  Time due = run_freely(band, stage, stop_time(band, router));
  if (due != NEVER) schedule_defer(&band->schedule, actor, due);
  Time next = is_paced(band, stage) ? stage_next_time(band, stage) : NEVER;
  if (next != NEVER) router->pacing |= 1U << stage->route.color;
  if (next < router->actor.due) schedule_defer(&band->schedule, &router->actor, next);
  await_stamps(band, stage);
}

// The first cycle in which a paced stage may move. Drops those that have no move in sight.
static Time next_tick(Band *band, Router *router, Time from) {
  Time next = NEVER;
  for (uint32_t colors = router->pacing; colors; colors &= colors - 1) {
    Stage *stage = router->stages[__builtin_ctz(colors)];
    bool paced = is_paced(band, stage);
    Time time = paced ? stage_next_time(band, stage) : NEVER;
    next = earlier(next, time);
    if (time == NEVER) router->pacing &= ~(1U << stage->route.color);
    if (paced)
      await_stamps(band, stage);
    else
      schedule_wake(&band->schedule, &stage->actor);
  }
  return later(next, from);
}

// The wheel alone wakes a junction, so every stage with a stamp short of the horizon has joined it by now.
void ahead_run_junction(Band *band, Actor *actor) {
  Router *router = (Router *)actor;
  const Machine *machine = band->machine;
  Time lookahead = earlier(earlier(machine->hop.latency, machine->hop.credit),
                           earlier(machine->ramp_out.latency, machine->ramp_in.credit));
  Time stop = earlier(stop_time(band, router), band->floor + (band->caution.paced ? 1 : lookahead));
  Time now = next_tick(band, router, later(actor->clock, band->floor));
  for (; now < stop; now = next_tick(band, router, now + 1)) {
    router_tick(band, router, router->pacing, now);
    actor->clock = now + 1;
  }
  if (now != NEVER) schedule_defer(&band->schedule, actor, now);
}
