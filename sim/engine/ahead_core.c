// Runs a core ahead. Its next step is that of the first thread in turn among those ready soonest, so it is
// settled once every thread that waits for an unknown stamp is sure to be ready later than that.
#include "core/memory.h"

#include "engine/engine.h"
#include "engine/shortcuts.h"
#include "engine/stall.h"
#include "engine/trains.h"
#include "fabric/router.h"

enum { LONG_TRANSFER = 256 }; // elements; a step has at most two

// The rings whose next stamps are unknown.
typedef struct Doubts {
  Time earliest; // what they could bring
  size_t count;
  Ring *rings[THREAD_COUNT + QUEUE_COUNT];
} Doubts;

static inline void doubt(const Band *band, Doubts *doubts, Ring *ring) {
  doubts->earliest = earlier(doubts->earliest, ring_quiet_until(band, ring));
  doubts->rings[doubts->count++] = ring;
}

static void doubt_tasks(const Band *band, const Core *core, Doubts *doubts) {
  for (unsigned queues = core_dispatched(core); queues; queues &= queues - 1)
    if (core->inputs[__builtin_ctz(queues)]->count == 0)
      doubt(band, doubts, core->inputs[__builtin_ctz(queues)]);
  if ((core_entries(core) & ~core->blocked) >> TASK_TEARDOWN & 1)
    doubts->earliest = earlier(doubts->earliest, later(band->floor, band->synced + 1));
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
    for (size_t i = 0; i < doubts.count; i++) ring_await(doubts.rings[i]);
    core_stall(band, core, best, doubts.earliest);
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

// False if the train made no step.
static bool run_train(Band *band, Core *core, int thread) {
  Transfer *transfer = &core->transfers[thread];
  Time now = core->actor.clock, turn_end = core_turn_end(band, core, thread, now);
  bool alone = core_threads(core) == 1U << thread;
  Time end =
      train_run(band, core, transfer, now, alone ? band->limit : earlier(band->limit, turn_end), alone);
  if (end == now) return false;
  Step step = {band, core, transfer->plan->op, now, thread};
  bool ends = transfer_left(transfer) == 0;
  Time gap = ends && thread == MAIN ? step.op->gap : 0;
  if (band->observed) record_cycles(band, core, step.op, (Cycles){.issuing = (uint64_t)gap});
  core->turn_end = turn_end;
  core_release(core, thread, end + gap);
  if (ends) transfer_end(&step);
  return true;
}

static bool reroutes(const Band *band, const Core *core) {
  return core->program->reroutes || band->caution.any_tile_reroutes;
}

// Makes the next step or steps of any thread. False if the core has stalled instead.
__attribute__((noinline)) static bool run_in_general(Band *band, Core *core) {
  int thread = choose_thread(band, core);
  if (thread < 0) return false;
  if (core->live >> thread & 1 ? core->transfers[thread].regular && run_train(band, core, thread)
                               : core->pc && core->live && shortcut_run_main(band, core))
    return true;
  // The router must make its moves up to this cycle first, and no later ones.
  Time now = core->actor.clock;
  if (now > band->synced && reroutes(band, core) && (band->caution.paced || touches_router(core, thread))) {
    router_at(band, core->tile)->hold = now;
    core->holds_router = true;
    schedule_defer(&band->schedule, &core->actor, now);
    return false;
  }
  core_step(band, core, thread, now);
  return true;
}

// A ring whose next stamp the transfer needs and does not know, or NULL.
static inline Ring *transfer_lack(const Core *core, const Transfer *transfer) {
  const uint8_t *queues = transfer->queues;
  if (core->spares) return NULL;
  if (queues[SLOT_A] != NO_QUEUE && core->inputs[queues[SLOT_A]]->count == 0)
    return core->inputs[queues[SLOT_A]];
  if (queues[SLOT_B] != NO_QUEUE && core->inputs[queues[SLOT_B]]->count == 0)
    return core->inputs[queues[SLOT_B]];
  Ring *output = queues[SLOT_D] == NO_QUEUE ? NULL : core->outputs[queues[SLOT_D]];
  return output && output->count == output->capacity ? output : NULL;
}

// Stalls the core if its only thread is the main one, and that lacks a stamp.
static inline bool stalls_alone(Band *band, Core *core) {
  Ring *lacking = core->live == MAIN_BIT ? transfer_lack(core, &core->transfers[MAIN]) : NULL;
  if (!lacking) return false;
  ring_await(lacking);
  core_stall(band, core, NEVER, ring_quiet_until(band, lacking));
  return true;
}

// Most visits to a core in a long transfer only move it on. False if this one may end it instead.
static inline bool goes_on_streaming(Band *band, Core *core) {
  Transfer *transfer = &core->transfers[MAIN];
  if (!transfer->regular || !transfer_has_queue(transfer) || transfer->count - transfer->done < LONG_TRANSFER)
    return false;
  Time now = core->actor.clock, stop = earlier(band->limit, now + LONG_TRANSFER / 2 - 1);
  Time end = train_with_queues(band, core, transfer, now, stop, true);
  if (end != now) core->actor.clock = core->free_at = end;
  return end != now;
}

void ahead_run_core(Band *band, Core *core) {
  if (core->holds_router) band_router(band, core->tile)->hold = NEVER;
  core->holds_router = false;
  core->actor.patience = 0;
  for (;;) {
    if (core->gathers && shortcut_gather(band, core)) return;
    if (core->joined && shortcut_run_messages(band, core)) return;
    if (core->live <= MAIN_BIT && core->pc && core->actor.clock < band->limit) {
      if (!core->live || !goes_on_streaming(band, core)) {
        if (stalls_alone(band, core)) return;
        shortcut_run_main(band, core);
      }
      if (stalls_alone(band, core)) return;
      if (core->joined) continue;
    }
    if (!run_in_general(band, core)) return;
  }
}
