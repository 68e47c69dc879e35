// Runs errands: the choice of thread and the step in one loop, with nothing else to look out for.
#include "fast/cores/errands.h"

#include "fast/cores/shortcuts.h"
#include "fast/cores/stall.h"

typedef struct Choice {
  Time at, doubt;
  int thread;       // or -1 if one of them is no plain errand
  unsigned lacking; // the threads whose stamps are unknown
} Choice;

static inline Choice choose(const FastBand *fast, const Core *core) {
  Choice choice = {.at = NEVER, .doubt = NEVER};
  Time now = fast_core(core)->actor.clock;
  unsigned first = core->first;
  for (unsigned order = threads_in_turn(core->live, first); order; order &= order - 1) {
    int thread = first_in_turn(order, first);
    const FastPlan *plan = fast_plan(&core->transfers[thread]);
    const Ring *ring = errand_ring(core, plan);
    if (!plan->errand || ring->marked) return (Choice){.thread = -1};
    Time ready = errand_ready(plan, ring);
    if (ready == NEVER) {
      choice.doubt = earlier(choice.doubt, ring_quiet_until(fast, ring));
      choice.lacking |= 1U << thread;
    } else if (ready < choice.at) {
      choice.at = later(ready, now);
      choice.thread = thread;
      if (ready <= now) break;
    }
  }
  return choice;
}

static inline void copy_wavelet(FastBand *fast, Core *core, const Transfer *transfer, Time now) {
  const FastPlan *plan = fast_plan(transfer);
  Ring *ring = errand_ring(core, plan);
  Slot slot = plan->errand == ERRAND_IN ? SLOT_D : SLOT_A;
  ptrdiff_t at = plan->proofs[slot].base + (ptrdiff_t)transfer->done * plan->plan.sides[slot].stride;
  if (plan->errand == ERRAND_IN) {
    element_store(core->memory + at, 2, ring_pop_data(fast, ring, now));
    return;
  }
  ring_push_data(fast, ring,
                 plan->errand == ERRAND_OUT ? element_load(core->memory + at, 2) : transfer->values[SLOT_A],
                 now);
  note_sends(fast, core, plan->plan.op, ring, 1);
}

Progress errands_run(FastBand *fast, Core *core) {
  if (core->spares | core->helds) return PROGRESS_DECLINED;
  do {
    Choice choice = choose(fast, core);
    if (choice.thread < 0) return PROGRESS_DECLINED;
    if (choice.at >= choice.doubt || choice.at >= fast->limit) {
      for (unsigned lacking = choice.lacking; lacking; lacking &= lacking - 1)
        ring_await(errand_ring(core, fast_plan(&core->transfers[__builtin_ctz(lacking)])));
      actor_stall(fast, &fast_core(core)->actor, choice.at, choice.doubt);
      return PROGRESS_STALLED;
    }
    Transfer *transfer = &core->transfers[choice.thread];
    const FastPlan *plan = fast_plan(transfer);
    if (fast->band.is_profiled)
      record_issue(&(Step){&fast->band, core, plan->plan.op, choice.at, choice.thread}, plan->plan.op, 1,
                   plan->errand == ERRAND_IN ? PAUSE_RECEIVING : PAUSE_SENDING);
    copy_wavelet(fast, core, transfer, choice.at);
    core_occupy(&fast->band, core, choice.thread, choice.at, choice.at + 1);
    fast_core(core)->actor.clock = core->free_at;
    fast->taken[SHORTCUT_ERRANDS]++;
    if (++transfer->done < transfer->count) continue;
    core->live &= ~(1U << choice.thread);
    core->joined &= core->live;
  } while (core->joined);
  return PROGRESS_MOVED;
}
