// The fast engine's loop, and its main idea. The reference engine looks at every tile in every cycle. But a
// ring's stamps already say when each wavelet can leave and when each slot can be filled. So we give each
// core and each stage, the *actors*, a clock of its own, and run one for as long as the stamps that it needs
// are there. Then it *stalls*, and whoever writes the missing stamp wakes it. A sender can fill a whole ring
// before its receiver is looked at, and a tile that waits costs nothing.
//
// Sometimes an actor must know that something does not happen. A core with two receives under way has a
// wavelet for the second at cycle 50, and none yet for the first; it may take that one only if none can come
// for the first by cycle 50. The sender's clock often shows that. If it does not, the actor is in *doubt*,
// and asks to be woken at cycle 50. When no actor can run, nothing can happen before the earliest such
// request. So we raise the *floor*, the cycle before which everything has happened, to that cycle, and this
// settles the doubt.
//
// Some stages would be in doubt all the time. They are no actors, but all make the floor's cycle together:
// see lockstep/planes.h.
#include "fast/ahead.h"

#include "fast/bands/crossing.h"
#include "fast/lockstep/lockstep.h"

static void run_drain(FastBand *fast, Gate *gate) {
  gate_drain(&fast->band, gate);
  ring_await(gate->ring);
}

// False if there were none.
static bool run_block(FastBand *fast) {
  bool any = false;
  for (Actor *actor; (actor = schedule_take(&fast->schedule)); any = true) {
    actor->due = NEVER;
    switch ((ActorKind)actor->kind) {
    case ACTOR_CORE: ahead_run_core(fast, actor_core(actor)); break;
    case ACTOR_STAGE: ahead_run_stage(fast, actor_stage(actor)); break;
    case ACTOR_CROSSBAR_INPUT:
    case ACTOR_CROSSBAR_OUTPUT: ahead_run_port(fast, actor_port(actor)); break;
    case ACTOR_INLET: ahead_run_inlet(fast, OUTER(FastInlet, actor, actor)); break;
    case ACTOR_DRAIN: run_drain(fast, &OUTER(FastGate, actor, actor)->gate); break;
    case ACTOR_CROSSING: crossing_run(fast, actor); break;
    case ACTOR_PLANES: break;
    }
  }
  return any;
}

static bool run_woken(FastBand *fast) {
  bool any = false;
  do any |= run_block(fast);
  while (schedule_next_block(&fast->schedule));
  return any;
}

// Two bands that each ran dry before they met could fall into taking turns. So one that has mail goes to the
// meeting as soon as all of the others are there. False if it has.
static bool run_unless_awaited(FastBand *fast) {
  Schedule *schedule = &fast->schedule;
  size_t crossings = schedule->block_count - 1;
  do {
    run_block(fast);
    if (schedule->lists[crossings] && fast->waiting && !fast->lockstep &&
        atomic_load_explicit(fast->waiting, memory_order_relaxed) + 1 == fast->layout->band_count) {
      schedule_enter_block(schedule, crossings);
      run_block(fast);
      return false;
    }
  } while (schedule_next_block(schedule));
  return true;
}

Time ahead_advance(FastBand *fast, Time horizon) {
  if (!run_unless_awaited(fast)) return fast->floor;
  for (;;) {
    if (fast->floor < fast->limit) {
      schedule_wake_due(&fast->schedule, fast->floor, PHASE_ROUTERS);
      run_woken(fast);
      lockstep_run(fast, fast->floor);
      run_woken(fast);
      fast->synced = fast->floor;
      schedule_wake_due(&fast->schedule, fast->floor, PHASE_CORES);
      run_woken(fast);
    } else {
      lockstep_run(fast, fast->limit - 1); // mail has left it reviews, though no moves
    }
    Time next = lockstep_next(fast); // which may wake cores
    if (run_woken(fast)) continue;
    next = earlier(next, schedule_earliest(&fast->schedule));
    if (next >= earlier(horizon, fast->limit)) return next;
    fast->floor = later(fast->floor, next);
  }
}
