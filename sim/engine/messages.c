// Runs messages: the choice of thread and the step in one loop, with nothing else to look out for.
#include "engine/messages.h"

#include "engine/shortcuts.h"
#include "engine/stall.h"

typedef struct Choice {
  Time at, doubt;
  int thread;       // or -1 if one of them is no plain message
  unsigned lacking; // the threads whose stamps are unknown
} Choice;

static inline Choice choose(const Band *band, const Core *core) {
  Choice choice = {.at = NEVER, .doubt = NEVER};
  Time now = core->actor.clock;
  unsigned first = core->first;
  for (unsigned order = threads_in_turn(core->live, first); order; order &= order - 1) {
    int thread = first_in_turn(order, first);
    const Plan *plan = core->transfers[thread].plan;
    const Ring *ring = message_ring(core, plan);
    if (!plan->message || ring->marked) return (Choice){.thread = -1};
    Time ready = message_ready(plan, ring);
    if (ready == NEVER) {
      choice.doubt = earlier(choice.doubt, ring_quiet_until(band, ring));
      choice.lacking |= 1U << thread;
    } else if (ready < choice.at) {
      choice.at = later(ready, now);
      choice.thread = thread;
      if (ready <= now) break;
    }
  }
  return choice;
}

bool shortcut_run_messages(Band *band, Core *core) {
  if (core->spares | core->helds) return false;
  do {
    Choice choice = choose(band, core);
    if (choice.thread < 0) return false;
    if (choice.at >= choice.doubt || choice.at >= band->limit) {
      for (unsigned lacking = choice.lacking; lacking; lacking &= lacking - 1)
        ring_await(message_ring(core, core->transfers[__builtin_ctz(lacking)].plan));
      core_stall(band, core, choice.at, choice.doubt);
      return true;
    }
    Transfer *transfer = &core->transfers[choice.thread];
    const Plan *plan = transfer->plan;
    if (band->observed)
      record_issue(&(Step){band, core, plan->op, choice.at, choice.thread}, plan->op, 1,
                   plan->message == MESSAGE_IN ? PAUSE_RECEIVING : PAUSE_SENDING);
    uint16_t value[2];
    element_store(value, 2, transfer->values[SLOT_A]);
    copy_wavelet(band, core, plan, message_ring(core, plan), transfer->done, value, choice.at);
    core_occupy(band, core, choice.thread, choice.at, choice.at + 1);
    if (++transfer->done < transfer->count) continue;
    core->live &= ~(1U << choice.thread);
    core->joined &= core->live;
  } while (core->joined);
  return false;
}
