// Runs an inlet ahead. Its colors take turns as a core's threads do, so the same reasoning holds: the next
// move is settled once every color that lacks a stamp is sure to be ready later. A feed's ring is not filled
// during a window, so an empty one leaves no doubt.
#include "fast/ahead.h"
#include "fast/cores/stall.h"
#include "fast/routers/flow.h"

// The first time at which a gate that is not ready could be.
static Time await_gate(const FastBand *fast, Gate *gate) {
  if (gate->ring->count == 0) {
    ring_await(gate->ring);
    return gate->open->port.kind == PORT_FEED ? NEVER : ring_quiet_until(fast, gate->ring);
  }
  ring_await(gate->target);
  return later(ring_arrival(gate->ring), ring_quiet_until(fast, gate->target));
}

// Lets in the gate's wavelets that can enter before `stop`, which at least the first can.
static void let_in(FastBand *fast, Gate *gate, Actor *actor, Time now, Time stop) {
  if (gate->ring->marked) {
    gate_enter(&fast->band, gate, now);
    actor->clock = now + 1;
    return;
  }
  Relay relay = ring_relay(gate->ring, gate->target, now, stop);
  gate_note_entries(gate, relay.moved, 2 * relay.moved, relay.end - 1);
  actor->clock = relay.end;
  ring_pushed(fast, gate->target, relay.moved);
  ring_popped(fast, gate->ring, relay.moved);
}

void ahead_run_inlet(FastBand *fast, FastInlet *own) {
  Actor *actor = &own->actor;
  for (;;) {
    Gate *chosen = NULL;
    Time best = NEVER, second = NEVER, doubt = NEVER;
    for (uint32_t colors = own->inlet.colors; colors;) {
      Gate *gate = inlet_first_of(&own->inlet, colors);
      colors &= ~(1U << gate->open->port.entry.color);
      Time ready = later(gate_ready(gate), actor->clock);
      if (ready == NEVER) doubt = earlier(doubt, await_gate(fast, gate));
      second = earlier(second, later(best, ready));
      if (ready >= best) continue;
      best = ready;
      chosen = gate;
    }
    if (!chosen || best >= doubt || best >= fast->limit) {
      actor_stall(fast, actor, best, doubt);
      return;
    }
    let_in(fast, chosen, actor, best, later(earlier(earlier(second, doubt), fast->limit), best + 1));
  }
}
