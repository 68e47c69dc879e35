// Runs a core ahead. Its next step is that of the first thread in turn among those ready soonest, so it is
// settled once every thread that waits for an unknown stamp is sure to be ready later than that.
#include "core/memory.h"
#include "core/transfer.h"
#include "engine/engine.h"
#include "engine/shortcuts.h"
#include "fabric/router.h"

// The rings whose next stamps are unknown.
typedef struct Doubts {
  Time earliest; // what they could bring
  size_t count;
  Ring *rings[THREAD_COUNT + QUEUE_COUNT];
} Doubts;

// The ring is either empty or full. Its next stamp cannot be earlier than this.
static inline Time quiet_until(const Band *band, const Ring *ring) {
  if (ring->count == 0) return later(ring->producer->clock, band->floor) + ring->latency;
  return later(ring->consumer->clock, band->floor) + ring->credit;
}

static inline void doubt(const Band *band, Doubts *doubts, Ring *ring) {
  doubts->earliest = earlier(doubts->earliest, quiet_until(band, ring));
  doubts->rings[doubts->count++] = ring;
}

static void doubt_tasks(const Band *band, const Core *core, Doubts *doubts) {
  for (unsigned queues = core_dispatched(core); queues; queues &= queues - 1)
    if (core->inputs[__builtin_ctz(queues)]->count == 0)
      doubt(band, doubts, core->inputs[__builtin_ctz(queues)]);
  if ((core_entries(core) & ~core->blocked) >> TASK_TEARDOWN & 1)
    doubts->earliest = earlier(doubts->earliest, later(band->floor, band->synced + 1));
}

static void stall(Band *band, Core *core, const Doubts *doubts, Time due) {
  for (size_t i = 0; i < doubts->count; i++) {
    Ring *ring = doubts->rings[i];
    *(ring->count == 0 ? &ring->consumer_waits : &ring->producer_waits) = true;
  }
  core->actor.clock = later(core->actor.clock, earlier(earlier(due, doubts->earliest), band->limit));
  if (due != NEVER) schedule_defer(&band->schedule, &core->actor, due);
}

// Returns the thread that makes the next step and sets the core's clock to its time, or stalls and returns
// -1.
static inline int choose_thread(Band *band, Core *core) {
  Doubts doubts;
  doubts.earliest = NEVER;
  doubts.count = 0;
  Time clock = core->actor.clock, best = NEVER;
  int chosen = -1;
  for (unsigned threads = core_threads(core); threads && best > clock;) {
    int thread = core_first_of(core, threads);
    threads &= ~(1U << thread);
    Ring *lacking = NULL;
    Time ready = later(core_ready(band, core, thread, &lacking), clock);
    if (ready == NEVER && lacking) doubt(band, &doubts, lacking);
    if (thread == MAIN && !core->pc) doubt_tasks(band, core, &doubts);
    if (ready >= best) continue;
    best = ready;
    chosen = thread;
  }
  if (best >= doubts.earliest || best >= band->limit) {
    stall(band, core, &doubts, best);
    return -1;
  }
  core->actor.clock = best;
  return chosen;
}

static bool reaches_router(uint16_t address, Slot slot, int reach) {
  int first = slot == SLOT_D ? WINDOW_INPUT_QUEUES : WINDOW_ROUTES;
  return address + reach >= first && address - reach < WINDOW_SWITCHES_END && is_routing_register(address);
}

// Whether the step may read or change the router. A wrong "no" is caught when the access is made.
static bool touches_router(const Core *core, int thread) {
  if (!(core->live >> thread & 1) && (!core->pc || core->pc->class == CLASS_PROBE)) return core->pc != NULL;
  for (Slot slot = SLOT_D; slot < SLOT_S; slot++) {
    if (core->live >> thread & 1) {
      if (reaches_router(transfer_address(core, thread, slot), slot, BANK_COUNT)) return true;
      continue;
    }
    const Operand *operand = &core->pc->instruction.operands[slot];
    bool in_memory = operand->kind == OPERAND_MEMORY || operand->kind == OPERAND_INDEXED;
    if (in_memory && reaches_router(operand_address(core, operand), slot, 1)) return true;
  }
  return false;
}

void ahead_run_core(Band *band, Core *core) {
  bool reroutes = core->program->reroutes || band->caution.any_tile_reroutes;
  if (reroutes) router_at(band, core->tile)->hold = NEVER;
  for (int thread; (thread = choose_thread(band, core)) >= 0;) {
    Time now = core->actor.clock;
    if (core->live >> thread & 1
            ? core->transfers[thread].regular && shortcut_run_train(band, core, thread, now)
            : core->pc && shortcut_run_main(band, core, now))
      continue;
    // The router must make its moves up to this cycle first, and no later ones.
    if (reroutes && now > band->synced && (band->caution.paced || touches_router(core, thread))) {
      band_router(band, core->tile)->hold = now;
      schedule_defer(&band->schedule, &core->actor, now);
      return;
    }
    core_step(band, core, thread, now);
  }
}
