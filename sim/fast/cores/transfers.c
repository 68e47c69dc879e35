// Takes over a transfer that the machine's own rules have started.
#include "fast/cores/transfers.h"

#include "machine/core/cursor.h"

static bool stays_inside(const uint16_t *walk, int words, Bounds limits) {
  int64_t low = walk[CURSOR_BASE], high = low, odd = low;
  for (int loop = 0, loops = cursor_loops(walk); loop < loops; loop++) {
    int64_t reach = (int64_t)cursor_stride(walk, loop) * (cursor_count(walk, loop) - 1);
    low += reach < 0 ? reach : 0;
    high += reach < 0 ? 0 : reach;
    odd |= cursor_stride(walk, loop);
  }
  return low >= limits.low && high + words <= limits.high && !(odd & (words - 1));
}

static bool walks_stay_inside(const Core *core, int thread, const FastPlan *plan) {
  for (int slot = 0; slot < SLOT_S; slot++) {
    const Side *side = &plan->plan.sides[slot];
    if (side->kind == SIDE_WALK &&
        !stays_inside(core->extras->privates[thread]->walks[slot], side->words, plan->proofs[slot].limits))
      return false;
  }
  return true;
}

// A plan that was made at the start lies in a FastPlan already, which is still to be filled in.
void transfer_adopt(Core *core, int thread) {
  Transfer *transfer = &core->transfers[thread];
  const FastOp *op = fast_op(core, transfer->plan->op);
  if (op->plan)
    transfer->plan = &op->plan->plan;
  else
    fast_plan_study(OUTER(FastPlan, plan, transfer->plan), core->program, op);
  const FastPlan *plan = fast_plan(transfer);
  FastCore *own = fast_core(core);
  set_bit(&own->regular, thread, plan->regular || (plan->plan.varies && transfer_is_regular(transfer)));
  if (plan->plan.varies) set_bit(&own->proven_walks, thread, walks_stay_inside(core, thread, plan));
}
