// Finds the instructions that native code can do, and settles their sides and their times.
#include "fast/native/compiler.h"

#include "fast/cores/expect.h"
#include "machine/core/transfer.h"

static WorkSide direct_side(const Program *program, const FastOp *op, Slot slot) {
  const Operand *operand = &op->op->instruction.operands[slot];
  WorkSide side = {op->masks[slot] ? REACH_FIXED : REACH_VALUE,
                   isa_operand_words(op->op->instruction.opcode, slot), op->at[slot],
                   .value = op->immediates[slot]};
  if (slot == SLOT_S || operand->kind != OPERAND_INDEXED) return side;
  side.reach = REACH_INDEXED;
  side.at = (int32_t)operand->value;
  side.index = AT_REGISTERS + operand->number;
  side.limits = program_limits(program, op->op->bounds[slot]);
  return side;
}

// ---- Dashes

// An iterator at address 0 that has come to address 0 looks like a stream that was never loaded.
static bool study_cursor(WorkSide *own, const Compiler *compiler, Slot slot) {
  const FastProgram *fast = compiler->fast;
  if ((uint32_t)own->at < fast->cursors_end) own->limits = fast->cursor_limits[own->at];
  if (own->at == 0 && own->limits.low == 0) own->limits.low = 1;
  own->reach = own->limits.high > own->limits.low ? REACH_ITERATOR : REACH_STREAM;
  return own->reach == REACH_ITERATOR ||
         (slot != SLOT_D && own->at + STREAM_WORDS <= compiler->program->memory_words);
}

static bool study_side(WorkSide *own, const Compiler *compiler, const FastPlan *fast, Slot slot) {
  const Plan *plan = &fast->plan;
  const Side *side = &plan->sides[slot];
  const Proof *proof = &fast->proofs[slot];
  uint32_t value = plan->start.values[slot];
  *own = (WorkSide){REACH_VALUE, side->words, (uint16_t)value, side->stride, side->at, .value = value};
  if (side->kind == SIDE_CURSOR) return study_cursor(own, compiler, slot);
  if (proof->is_proven) {
    own->reach = REACH_FIXED;
    own->at = proof->base;
  } else if (side->kind == SIDE_QUEUE) {
    own->reach = REACH_QUEUE;
    own->at = plan->start.queues[slot];
  } else if (side->kind == SIDE_VECTOR && side->at && side->stride % side->words == 0) {
    own->reach = REACH_INDEXED;
    own->limits = proof->limits;
  }
  return own->reach != REACH_VALUE || side->kind <= SIDE_VALUE;
}

// Whether each step has one element, moves one wavelet of data, and takes one cycle but for a clash.
static bool suits_ring(const Plan *plan, Slot slot) {
  int words = plan->sides[slot].words;
  bool sends_whole = plan->packing == PACK_WHOLE || (words == 2 && plan->packing < PACK_WHOLE);
  return plan->scattered_rate.cycles == 1 && (slot == SLOT_D ? sends_whole && !plan->is_gated : words == 2);
}

Bounds work_reach(const Work *work, Slot slot) {
  const WorkSide *side = &work->sides[slot];
  int32_t last = side->at + side->stride * (work->count - 1);
  if (side->reach == REACH_FIXED)
    return (Bounds){earlier(side->at, last), later(side->at, last) + side->words};
  return side->reach == REACH_INDEXED || side->reach == REACH_ITERATOR ? side->limits
                                                                       : (Bounds){INT32_MIN, INT32_MIN};
}

static bool is_banked(const Side *side) {
  return side->kind == SIDE_VECTOR || side->kind == SIDE_CURSOR;
}

// The machine's own rule says how long it takes, on footings that stand for all of their kind.
static Time cycles_in_memory(const Machine *machine, const Plan *plan, bool scatters, bool clashes) {
  Transfer transfer = plan->start;
  Footing footings[SLOT_S];
  for (Slot slot = SLOT_D; slot < SLOT_S; slot++) {
    const Side *side = &plan->sides[slot];
    footings[slot] = (Footing){is_banked(side), clashes ? 0 : slot, side->stride};
    if (side->kind == SIDE_CURSOR) footings[slot].stride = (int16_t)(scatters ? -1 : side->words);
  }
  plan_set_rate(&transfer, machine, footings);
  return transfer_cycles(&transfer, transfer.count);
}

static bool study_dash(Work *work, const Compiler *compiler, const FastOp *op) {
  const Plan *plan = &expected_plan(op)->plan;
  if (op->op->instruction.count_kind > COUNT_IMMEDIATE || plan->start.count > LONGEST_DASH) return false;
  work->is_dash = true;
  work->count = (int)plan->start.count;
  work->sides[SLOT_S] = direct_side(compiler->program, op, SLOT_S);
  for (Slot slot = SLOT_D; slot < SLOT_S; slot++) {
    if (!study_side(&work->sides[slot], compiler, expected_plan(op), slot) ||
        sides_share_a_source(&plan->start, slot, (slot + 1) % SLOT_S))
      return false;
    if (work->sides[slot].reach < REACH_QUEUE) continue;
    if (work->with_ring != SLOT_COUNT || !suits_ring(plan, slot)) return false;
    work->with_ring = slot;
  }
  const WorkSide *d = &work->sides[SLOT_D];
  work->is_sum = d->reach == REACH_FIXED && d->stride == 0 &&
                 !bounds_overlap(work_reach(work, SLOT_D), work_reach(work, SLOT_A)) &&
                 !bounds_overlap(work_reach(work, SLOT_D), work_reach(work, SLOT_B));
  work->may_clash = plan->rate.clash_cycles != plan->rate.cycles && is_banked(&plan->sides[SLOT_A]) &&
                    is_banked(&plan->sides[SLOT_B]) && work->with_ring != SLOT_A && work->with_ring != SLOT_B;
  for (int scatters = 0; scatters < 2; scatters++)
    for (int clashes = 0; clashes < 2; clashes++)
      work->cycles[scatters][clashes] =
          op->gap +
          (work->with_ring == SLOT_COUNT ? cycles_in_memory(compiler->machine, plan, scatters, clashes) : 0);
  return element_is_native(work);
}

bool work_study(Work *work, const Compiler *compiler, const FastOp *op) {
  *work = (Work){.opcode = op->op->instruction.opcode,
                 .count = 1,
                 .with_ring = SLOT_COUNT,
                 .cycles = {{op->cycles, op->cycles}, {op->cycles, op->cycles}}};
  if (op->way == WAY_VECTOR || (op->expected && op->expected->plan)) return study_dash(work, compiler, op);
  if (op->op->class != CLASS_SCALAR || op->way == WAY_BY_THE_BOOK) return false;
  for (Slot slot = SLOT_D; slot < SLOT_COUNT; slot++)
    work->sides[slot] = direct_side(compiler->program, op, slot);
  return !opcode_divides(work->opcode) ||
         (work->sides[SLOT_B].reach == REACH_VALUE && work->sides[SLOT_B].value);
}
