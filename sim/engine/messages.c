// The usual `parallel`: the main thread waits, while microthreads each copy a few wavelets to or from memory.
// This is the choice of thread and the step in one loop, with nothing else to look out for.
#include "core/transfer.h"
#include "engine/shortcuts.h"
#include "engine/stall.h"

enum { THREAD_BITS = 16 };
_Static_assert((int)THREAD_COUNT < (int)THREAD_BITS, "the threads are rotated as 16 bits");

static inline Ring *message_ring(const Core *core, const Plan *plan) {
  return (plan->message == MESSAGE_IN ? core->inputs : core->outputs)[plan->message_queue];
}

static inline void copy_wavelet(Band *band, Core *core, Transfer *transfer, Ring *ring, Time now) {
  const Plan *plan = transfer->plan;
  if (plan->message == MESSAGE_IN) {
    const Side *side = &plan->sides[SLOT_D];
    uint32_t bits = ring_pop_data(band, ring, now);
    element_store(core->memory + side->base + (ptrdiff_t)transfer->done * side->stride, 2, bits);
  } else if (plan->message == MESSAGE_OUT) {
    const Side *side = &plan->sides[SLOT_A];
    ring_push_data(band, ring,
                   element_load(core->memory + side->base + (ptrdiff_t)transfer->done * side->stride, 2),
                   now);
  } else {
    ring_push_data(band, ring, transfer->values[SLOT_A], now);
  }
}

typedef struct Choice {
  Time at, doubt;
  int thread; // -1 if one of them is no plain message
  unsigned lacking;
} Choice;

static inline Time message_ready(const Plan *plan, const Ring *ring) {
  return plan->message == MESSAGE_IN ? ring_arrival(ring) : ring_room(ring);
}

// `order` has the threads in turn from `first`.
__attribute__((noinline)) static Choice look_at_all(const Band *band, const Core *core, unsigned order,
                                                    unsigned first, Time now) {
  Choice choice = {.at = NEVER, .doubt = NEVER};
  for (; order && choice.at > now; order &= order - 1) {
    int thread = (int)((first + (unsigned)__builtin_ctz(order)) % THREAD_BITS);
    const Plan *plan = core->transfers[thread].plan;
    const Ring *ring = message_ring(core, plan);
    if (!plan->message || ring->marked) return (Choice){.thread = -1};
    Time ready = later(message_ready(plan, ring), now);
    if (ready == NEVER) {
      choice.doubt = earlier(choice.doubt, ring_quiet_until(band, ring));
      choice.lacking |= 1U << thread;
    } else if (ready < choice.at) {
      choice.at = ready;
      choice.thread = thread;
    }
  }
  return choice;
}

SPECIALIZED bool run_messages(Band *band, Core *core, bool profiled) {
  do {
    unsigned first = core->first, order = (uint16_t)((core->live * 0x10001U) >> first);
    int thread = (int)((first + (unsigned)__builtin_ctz(order)) % THREAD_BITS);
    Transfer *transfer = &core->transfers[thread];
    const Plan *plan = transfer->plan;
    if (!plan->message) return false;
    Ring *ring = message_ring(core, plan);
    Time now = core->actor.clock;
    if (message_ready(plan, ring) > now || ring->marked || now >= band->limit) {
      Choice choice = look_at_all(band, core, order, first, now);
      if (choice.thread < 0) return false;
      if (choice.at >= choice.doubt || choice.at >= band->limit) {
        for (unsigned lacking = choice.lacking; lacking; lacking &= lacking - 1)
          ring_await(message_ring(core, core->transfers[__builtin_ctz(lacking)].plan));
        core_stall(band, core, choice.at, choice.doubt);
        return true;
      }
      now = choice.at;
      thread = choice.thread;
      transfer = &core->transfers[thread];
      plan = transfer->plan;
      ring = message_ring(core, plan);
    }
    if (profiled)
      record_issue(&(Step){band, core, plan->op, now, thread}, plan->op, 1,
                   plan->message == MESSAGE_IN ? PAUSE_RECEIVING : PAUSE_SENDING);
    copy_wavelet(band, core, transfer, ring, now);
    core_occupy(band, core, thread, now, now + 1);
    if (++transfer->done < transfer->count) continue;
    core->live &= ~(1U << thread);
    core->joined &= core->live;
  } while (core->joined);
  return false;
}

__attribute__((noinline)) static bool run_messages_profiled(Band *band, Core *core) {
  return run_messages(band, core, true);
}

bool shortcut_run_messages(Band *band, Core *core) {
  if (core->spares | core->helds) return false;
  return band->observed ? run_messages_profiled(band, core) : run_messages(band, core, false);
}
