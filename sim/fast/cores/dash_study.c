// Finds the instructions that can be dashes, and settles their sides and their times.
#include "fast/cores/dash.h"

#include "machine/core/transfer.h"

static bool study_indexed(DashSide *own, const Side *side, Bounds limits, uint32_t count) {
  int32_t reach = side->stride * (int32_t)(count - 1);
  int32_t low = limits.low - (reach < 0 ? reach : 0), high = limits.high - side->words - (reach < 0 ? 0 : reach);
  own->reach = REACH_INDEXED;
  own->index = side->at;
  own->low = (uint16_t)low;
  own->span = (uint16_t)(high - low);
  return low <= high && side->stride % side->words == 0;
}

static bool study_side(DashSide *own, const Program *program, const FastPlan *fast, Slot slot) {
  const Plan *plan = &fast->plan;
  const Side *side = &plan->sides[slot];
  const Proof *proof = &fast->proofs[slot];
  *own = (DashSide){.queue = plan->start.queues[slot], .at = (int16_t)plan->start.values[slot], .stride = side->stride};
  if (proof->is_proven) {
    own->reach = REACH_FIXED;
    own->at = proof->base;
    return true;
  }
  switch ((SideKind)side->kind) {
  case SIDE_NONE:
  case SIDE_VALUE:
    own->reach = REACH_VALUE;
    element_store(own->value, 2, plan->start.values[slot]);
    return true;
  case SIDE_VECTOR: return side->at && study_indexed(own, side, proof->limits, plan->start.count);
  case SIDE_CURSOR:
    own->reach = REACH_CURSOR;
    return plan->start.values[slot] + STREAM_WORDS <= program->memory_words;
  case SIDE_QUEUE: own->reach = REACH_QUEUE; return true;
  default: return false;
  }
}

static bool is_within(int32_t at, int words, Bounds bounds) {
  return at + words > bounds.low && at < bounds.high;
}

static bool may_read(const FastProgram *program, const FastPlan *fast, const DashSide *own, Slot slot, int32_t at) {
  int words = fast->plan.sides[SLOT_D].words;
  if (own->reach == REACH_INDEXED) return is_within(at, words, fast->proofs[slot].limits);
  if (own->reach == REACH_CURSOR) {
    VEC_EACH (limits, program->walked)
      if (is_within(at, words, *limits)) return true;
  }
  int32_t last = own->at + own->stride * (int32_t)(fast->plan.start.count - 1);
  return own->reach == REACH_FIXED &&
         is_within(at, words, (Bounds){earlier(own->at, last), later(own->at, last) + fast->plan.sides[slot].words});
}

static bool is_sum(const FastProgram *program, const FastPlan *fast, const Dash *dash) {
  const DashSide *d = &dash->sides[SLOT_D];
  return d->reach == REACH_FIXED && d->stride == 0 &&
         !may_read(program, fast, &dash->sides[SLOT_A], SLOT_A, d->at) &&
         !may_read(program, fast, &dash->sides[SLOT_B], SLOT_B, d->at);
}

static bool takes_steps(const Plan *plan) {
  const Side *d = &plan->sides[SLOT_D];
  bool sends_whole = plan->packing == PACK_WHOLE || (d->words == 2 && plan->packing < PACK_WHOLE);
  return plan->start.count <= LONGEST_DASH_WITH_QUEUE && plan->scattered_rate.cycles == 1 &&
         (d->kind != SIDE_QUEUE || (sends_whole && !plan->is_gated));
}

// The machine's own rule says how long it takes, on footings that stand for all of their kind.
static Time cycles_in_memory(const Machine *machine, const Plan *plan, bool scatters, bool clashes) {
  Transfer transfer = plan->start;
  Footing footings[SLOT_S];
  for (Slot slot = SLOT_D; slot < SLOT_S; slot++) {
    const Side *side = &plan->sides[slot];
    footings[slot] = (Footing){side->kind == SIDE_VECTOR || side->kind == SIDE_CURSOR, clashes ? 0 : slot, side->stride};
    if (side->kind == SIDE_CURSOR) footings[slot].stride = (int16_t)(scatters ? -1 : side->words);
  }
  plan_set_rate(&transfer, machine, footings);
  return transfer_cycles(&transfer, transfer.count);
}

const Dash *dash_study(Arena *arena, const Machine *machine, const Program *program, const FastProgram *fast,
                       const FastOp *op) {
  const Plan *plan = &op->plan->plan;
  Opcode opcode = op->op->instruction.opcode;
  if (plan->thread != MAIN || op->op->instruction.count_kind > COUNT_IMMEDIATE || plan->start.count == 0 ||
      plan->start.count > INT16_MAX || opcode_divides(opcode))
    return NULL;
  Dash dash = {{dash_runner(opcode, false), dash_runner(opcode, true)},
               .count = (uint16_t)plan->start.count,
               .takes_steps = takes_steps(plan),
               .may_clash = plan->rate.clash_cycles != plan->rate.cycles};
  for (Slot slot = SLOT_D; slot < SLOT_S; slot++) {
    const Side *side = &plan->sides[slot];
    if (!study_side(&dash.sides[slot], program, op->plan, slot) ||
        sides_share_a_source(&plan->start, slot, (slot + 1) % SLOT_S))
      return NULL;
    if (side->kind == SIDE_QUEUE && (!dash.takes_steps || (slot != SLOT_D && side->words == 1))) return NULL;
    if (slot != SLOT_D) dash.may_clash &= side->kind == SIDE_VECTOR || side->kind == SIDE_CURSOR;
  }
  dash.is_sum = is_sum(fast, op->plan, &dash);
  for (int scatters = 0; scatters < 2; scatters++)
    for (int clashes = 0; clashes < 2; clashes++)
      dash.cycles[scatters][clashes] = cycles_in_memory(machine, plan, scatters, clashes);
  return arena_copy(arena, &dash, sizeof dash);
}
