// Settling task IDs.
//
// The task form uses as few IDs as it can, so several tasks may share one, and a `bind` picks among them at
// run time. Each ID is preset to one of its tasks at power-on, so a task that has an ID to itself needs no
// `bind`. This pass gives the IDs that are left over to the tasks that are expected to run most often, and
// removes their `bind`s. With the IDs settled, each `blks` gets its mask.
#include "backend/cues.h"
#include "backend/passes.h"

#include <stdlib.h>

typedef struct IdClaim {
  EntryPoint *entry;
  double weight;
  size_t order;
} IdClaim;

static int busiest_first(const void *left, const void *right) {
  const IdClaim *a = left, *b = right;
  if (a->weight != b->weight) return a->weight > b->weight ? -1 : 1;
  return a->order < b->order ? -1 : 1;
}

static void spread(IdClaim *claims, size_t count, size_t sharers[TASK_COUNT]) {
  qsort(claims, count, sizeof *claims, busiest_first);
  int spare = TASK_FIRST_FREE;
  for (size_t i = 0; i < count; i++) {
    EntryPoint *entry = claims[i].entry;
    while (spare <= TASK_LAST_FREE && sharers[spare]) spare++;
    if (spare > TASK_LAST_FREE) return;
    if (entry->task < TASK_FIRST_FREE || entry->task > TASK_LAST_FREE || sharers[entry->task] == 1) continue;
    if (entry->waits) continue; // the code that wakes it has its ID as a number
    sharers[entry->task]--;
    sharers[entry->task = spare]++;
  }
}

static bool is_needless_bind(void *sharers, Instr *instr) {
  return instr->opcode == OP_BIND && ((const size_t *)sharers)[instr->args[SLOT_A].block->entry->task] <= 1;
}

// A named handler is held back by its queue's ID.
static void fill_masks(Block *block, uint32_t foreground) {
  EACH_INSTR (instr, block) {
    Arg *mask = &instr->args[SLOT_A];
    if (instr->opcode == OP_BLKS) *mask = arg_immediate(foreground & ~(1U << mask->block->entry->task));
  }
}

void settle_task_ids(Backend *backend) {
  VEC(IdClaim) claims = {0};
  size_t sharers[TASK_COUNT] = {0};
  EACH_ROUTINE (routine, backend) {
    EACH_BLOCK (block, routine) {
      if (!block->entry || block->entry->task == NO_INDEX) continue;
      sharers[block->entry->task]++;
      VEC_PUSH(backend->arena, claims,
               (IdClaim){block->entry, routine->weight * block->weight, claims.count});
    }
  }
  if (claims.count) spread(claims.items, claims.count, sharers);
  bool declared[TASK_COUNT] = {0};
  uint32_t foreground = 0;
  VEC_EACH (claim, claims) {
    EntryPoint *entry = claim->entry;
    entry->preset = !declared[entry->task];
    declared[entry->task] = true;
    if (!entry->in_background && entry->task != TASK_MAIN)
      foreground |= 1U << (entry->task < TASK_FIRST_NAMED ? entry->task : entry->queue);
  }
  EACH_ROUTINE (routine, backend) {
    EACH_BLOCK (block, routine) {
      remove_instrs(backend, block, is_needless_bind, sharers);
      fill_masks(block, foreground);
    }
  }
}
