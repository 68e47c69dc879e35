// Runs routers ahead. A stage depends only on the stamps in its rings, so it moves wavelets as soon as those
// are known, up to the first cycle in which a rival could ask for one of its links. Where rivals do ask in
// the same cycle, their router makes that cycle as the reference engine would.
#include "core/core.h"
#include "engine/engine.h"
#include "fabric/router.h"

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

// When a stage next moves a wavelet: at `known`, unless an unknown stamp lets it from `doubt` on.
typedef struct Outlook {
  Time known, doubt;
} Outlook;

static inline Outlook wavelet_outlook(Band *band, Stage *stage) {
  const Ring *input = stage->input;
  if (!input) {
    bool may_come = !stage->in_teardown && position_input(stage->position) < PORT_NONE;
    return (Outlook){NEVER, may_come ? band->floor + band->machine->hop.latency : NEVER};
  }
  if (input->count == 0) return (Outlook){NEVER, no_arrival_before(band, input)};
  Time start = stage_start_time(stage);
  if (start == NEVER || !stage_wanted(stage)) return (Outlook){start, NEVER};
  Outlook outlook = {NEVER, NEVER};
  for (unsigned wanted = stage_wanted(stage); wanted; wanted &= wanted - 1) {
    Port port = (Port)__builtin_ctz(wanted);
    Time room = stage_room(band, stage, port);
    const Ring *output = stage->outputs[port];
    outlook.known = earlier(outlook.known, later(start, room));
    if (room == NEVER && output)
      outlook.doubt =
          earlier(outlook.doubt, later(start, later(output->consumer->clock, band->floor) + output->credit));
  }
  return outlook;
}

// The same, for a move of any kind.
static inline Outlook stage_outlook(Band *band, Stage *stage) {
  Outlook outlook = wavelet_outlook(band, stage);
  const Core *core = stage->router->core;
  outlook.known = earlier(outlook.known, stage_flip_time(stage));
  if (stage->route.position_count > 1 && core)
    outlook.doubt =
        earlier(outlook.doubt, later(core->actor.clock, band->floor) + band->machine->ramp_out.latency);
  return outlook;
}

// Moves whole data wavelets for as long as every output has room for them before `stop`.
SPECIALIZED void forward_to(Band *band, Stage *stage, Ring *const *outputs, int count, Time stop) {
  Ring *input = stage->input;
  uint32_t most = input->count, from = input->head, to[PORT_NONE], moved = 0;
  for (int i = 0; i < count; i++) {
    uint32_t room = outputs[i]->capacity - outputs[i]->count;
    if (room < most) most = room;
    to[i] = outputs[i]->tail;
  }
  Time now = stage->actor.clock;
  for (; moved < most && !(input->marked && ring_marks(input)[from] != MARK_DATA); moved++) {
    Time start = later(now, input->stamps[from]), last = start;
    for (int i = 0; i < count; i++) last = later(last, outputs[i]->stamps[to[i]]);
    if (last >= stop) break;
    uint32_t bits = ring_bits(input)[from];
    for (int i = 0; i < count; i++) {
      Ring *output = outputs[i];
      output->stamps[to[i]] = (count == 1 ? last : later(start, output->stamps[to[i]])) + output->latency;
      ring_bits(output)[to[i]] = bits;
      to[i] = ring_slot(output, to[i] + 1);
    }
    input->stamps[from] = last + input->credit;
    from = ring_slot(input, from + 1);
    now = last + 1;
  }
  if (moved == 0) return;
  stage->actor.clock = now;
  stage->acted = now - 1;
  stage->moved_from_link = input->port != PORT_C;
  stage->given_to_all += moved;
  for (int i = 0; i < count; i++) ring_pushed(band, outputs[i], moved);
  ring_popped(band, input, moved);
}

static inline void forward(Band *band, Stage *stage, Time stop) {
  if (stage->taken) return;
  switch (stage->fan_count) {
  case 0: break;
  case 1: forward_to(band, stage, stage->fan, 1, stop); break;
  case 2: forward_to(band, stage, stage->fan, 2, stop); break;
  case 3: forward_to(band, stage, stage->fan, 3, stop); break;
  default: forward_to(band, stage, stage->fan, stage->fan_count, stop);
  }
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
  if (stage->fan_count == 0) stage_find_fan(stage);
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

// Makes any kind of move. Returns when the stage has its next, or NEVER.
__attribute__((noinline)) static Time run_in_general(Band *band, Stage *stage, Time stop) {
  for (;;) {
    Time flip = stage_flip_time(stage);
    if (stage->input) forward(band, stage, earlier(stop, flip));
    if (stage_flip_time(stage) != flip || spread(band, stage, earlier(stop, flip))) continue;
    Outlook outlook = wavelet_outlook(band, stage);
    if (flip >= stop || outlook.doubt < flip) {
      await_stamps(band, stage);
      return earlier(outlook.known, flip);
    }
    stage_flip(band, stage, flip);
  }
}

// Makes the stage's moves before `stop`. Returns when it has its next, or NEVER.
static inline Time run_until(Band *band, Stage *stage, Time stop) {
  Ring *input = stage->input;
  if (!input || (stage->flips && stage->flips->marked)) return run_in_general(band, stage, stop);
  forward(band, stage, stop);
  if (input->count == 0) {
    input->consumer_waits = true;
    return NEVER;
  }
  if (stage->fan_count != 1 || input->marked || stage->fan[0]->count < stage->fan[0]->capacity)
    return run_in_general(band, stage, stop);
  stage->fan[0]->producer_waits = true;
  return NEVER;
}

static inline Time stop_time(const Band *band, const Router *router) {
  Time stop = router->hold < band->limit ? router->hold + 1 : band->limit;
  return band->caution.paced ? earlier(stop, band->floor + 1) : stop;
}

static Time rivals_quiet_until(Band *band, const Stage *stage) {
  Time until = NEVER;
  for (uint32_t rivals = stage->rivals; rivals; rivals &= rivals - 1) {
    Outlook outlook = stage_outlook(band, stage->router->stages[__builtin_ctz(rivals)]);
    until = earlier(until, earlier(outlook.known, outlook.doubt));
  }
  return until;
}

// Makes cycle `now` for the stages that have a move in it and for their rivals, if all their moves are known.
static bool settle_tie(Band *band, Router *router, uint32_t tied, Time now) {
  uint32_t seen = 0;
  for (uint32_t unseen = tied; unseen;) {
    Stage *stage = router->stages[__builtin_ctz(unseen)];
    Outlook outlook = stage_outlook(band, stage);
    if (outlook.doubt <= now || outlook.known < now) return false;
    seen |= unseen & -unseen;
    if (outlook.known == now) {
      tied |= unseen & -unseen;
      unseen |= stage->rivals;
    }
    unseen &= ~seen;
  }
  router_tick(band, router, tied, now);
  router->pacing |= tied;
  return true;
}

void ahead_run_junction(Band *band, Actor *actor) {
  Router *router = (Router *)actor;
  Time stop = stop_time(band, router), first = NEVER;
  for (bool again = true; again && router->pacing;) {
    uint32_t at_first = 0, blocked = 0;
    first = NEVER;
    again = false;
    for (uint32_t colors = router->pacing; colors; colors &= colors - 1) {
      Stage *stage = router->stages[__builtin_ctz(colors)];
      uint32_t bit = colors & -colors;
      Time clock = stage->actor.clock, taken = stage->taken;
      Time due = run_until(band, stage, earlier(stop, rivals_quiet_until(band, stage)));
      again |= (blocked & stage->rivals) && (clock != stage->actor.clock || taken != stage->taken);
      if (due == NEVER) continue;
      blocked |= bit;
      at_first = due < first ? bit : due == first ? at_first | bit : at_first;
      first = earlier(first, due);
    }
    router->pacing = blocked;
    if (!again) again = first < stop && settle_tie(band, router, at_first, first);
  }
  actor->due = NEVER;
  if (router->pacing) schedule_defer(&band->schedule, actor, first);
}

void ahead_run_stage(Band *band, Actor *actor) {
  Stage *stage = (Stage *)actor;
  Router *router = stage->router;
  if (stage->rivals) {
    router->pacing |= 1U << stage->route.color;
    ahead_run_junction(band, &router->actor);
    return;
  }
  Time due = run_until(band, stage, stop_time(band, router));
  if (due != NEVER) schedule_defer(&band->schedule, actor, due);
}
