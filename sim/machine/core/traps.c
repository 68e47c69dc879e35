// Springs a debugger's traps, and shows it a core.
#include "machine/core/traps.h"

#include "machine/core/memory.h"

bool traps_follow(const Traps *traps, uint32_t tile) {
  for (size_t k = 0; traps && k < traps->followed.count; k++)
    if (traps->followed.items[k] == tile) return true;
  return false;
}

bool traps_lie_at(const Traps *traps, const Program *program, const Op *op) {
  const bool *sites = traps && traps->sites ? traps->sites[program->index] : NULL;
  return sites && op->address < program->code_end && sites[program_place(program, op)];
}

void traps_around(const Step *step, void (*make)(const Step *step)) {
  const Traps *traps = step->band->observer->traps;
  Core *core = step->core;
  Glimpse glimpse = {step->band, core, step->now, step->op ? step->op->address : 0};
  bool is_followed = traps_follow(traps, core->tile), starts = step->op && !(core->live >> step->thread & 1);
  if (is_followed || (starts && traps_lie_at(traps, core->program, step->op)))
    traps->before(traps->context, &glimpse, starts);
  make(step);
  if (is_followed) traps->after(traps->context, &glimpse);
}

// A note does not count toward the tile's limit of lines, which is part of the machine's state.
void glimpse_note(const Glimpse *glimpse, int32_t index, uint32_t value) {
  Event event = {band_cycle(glimpse->band, glimpse->now),
                 glimpse->core->tile,
                 EVENT_TRAP,
                 glimpse->instruction,
                 .index = index,
                 .value = value};
  text_add_bytes(&glimpse->band->ledger.lines, &event, sizeof event);
}

uint32_t glimpse_tile(const Glimpse *glimpse) {
  return glimpse->core->tile;
}

uint32_t glimpse_kernel(const Glimpse *glimpse) {
  return glimpse->core->program->index;
}

uint16_t glimpse_register(const Glimpse *glimpse, unsigned number) {
  return *core_register(glimpse->core, number % REGISTER_COUNT);
}

bool glimpse_predicate(const Glimpse *glimpse, unsigned number) {
  return glimpse->core->memory[AT_PREDICATES + (int)number];
}

void glimpse_read(const Glimpse *glimpse, uint16_t address, size_t count, uint16_t *words) {
  memory_copy(glimpse->band, glimpse->core, address, count, glimpse->now, words);
}

Spot glimpse_thread(const Glimpse *glimpse, int microthread) {
  const Core *core = glimpse->core;
  int thread = microthread + 1;
  if (core->live >> thread & 1) {
    const Plan *plan = core->transfers[thread].plan;
    return (Spot){SPOT_INSIDE, plan->op->address, NO_INDEX, .wakes_task = plan->completion == DONE_ACTIVATE,
                  .is_awaited = plan->completion != DONE_NOTHING || core->joined >> thread & 1};
  }
  if (thread == MAIN && core->joined) return (Spot){SPOT_INSIDE, core->wait_address, .probe = NO_INDEX};
  const Op *op = thread == MAIN ? core->pc : NULL;
  if (!op) return (Spot){.probe = NO_INDEX};
  return (Spot){SPOT_BEFORE, op->address, .probe = op->class == CLASS_PROBE ? (int32_t)op->probe : NO_INDEX};
}

void glimpse_tasks(const Glimpse *glimpse, TaskState tasks[TASK_COUNT]) {
  const Core *core = glimpse->core;
  const Op *entries[TASK_COUNT];
  uint64_t waiters = core_waiters(core, entries);
  bool is_in_task = core->pc || core->joined || core->live & MAIN_BIT;
  for (int task = 0; task < TASK_COUNT; task++)
    tasks[task] =
        (TaskState){core_entries(core) >> task & 1 ? core_entry(core, task)->address : 0,
                    is_in_task && core->last_task == task,
                    core->activated >> task & 1,
                    core->blocked >> task & 1,
                    waiters >> task & 1,
                    core->extras && task < TASK_FIRST_NAMED ? core->extras->registers.joins[task] : 0};
}
