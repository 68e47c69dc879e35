// Predication, which removes a short branch altogether once registers are allocated. Both sides run, with
// each instruction guarded by the predicate P0 or by its opposite.
//
// The two tests of `a && b` become one in the same way: the comparison for b is guarded by that for a.
//
//   lt16 P0 = R0, 64;
//   P0? eq16 P0 = [x+R0], 0;
#include "backend/passes.h"

// In instructions: one side of a branch, which is about the cost of taking it; and a second test.
enum { MAX_GUARDED = 5, MAX_GUARDED_TEST = 3 };

// Only a `test`, which is the last of its block, may set the predicate.
static bool can_guard_code(const Block *side, const Instr *test) {
  EACH_INSTR (instr, side) {
    if (instr->role != ROLE_CODE || instr->guard != GUARD_NONE || instr->callee ||
        (instr->args[SLOT_D].kind == ARG_PREDICATE) != (instr == test))
      return false;
  }
  return side->predecessors == 1 && !side->entry;
}

static bool can_guard(const Block *side) {
  return side->ending == END_GOTO && side->code.count <= MAX_GUARDED && can_guard_code(side, NULL);
}

static void absorb(Backend *backend, Block *block, Block *side, Guard guard) {
  EACH_INSTR (instr, side) {
    instr->guard = guard;
    VEC_PUSH(backend->arena, block->code, instr);
  }
}

// Has the block's comparison give the opposite, and its branch allow for that. With a NaN, the opposite of
// `a < b` is not `b <= a`.
static bool invert_test(Block *block) {
  static const Opcode opposites[][2] = {{OP_EQ16, OP_NE16},    {OP_EQ32, OP_NE32},   {OP_FEQH, OP_FNEH},
                                        {OP_FEQS, OP_FNES},    {OP_LT16, OP_LTE16},  {OP_LT32, OP_LTE32},
                                        {OP_LTU16, OP_LTEU16}, {OP_LTU32, OP_LTEU32}};
  Instr *test = block->code.count ? block->code.items[block->code.count - 1] : NULL;
  if (!test || test->args[SLOT_D].kind != ARG_PREDICATE || test->guard != GUARD_NONE) return false;
  for (size_t k = 0; k < 2 * COUNT_OF(opposites); k++) {
    if (opposites[k / 2][k % 2] != test->opcode) continue;
    Arg a = test->args[SLOT_A];
    Block *taken = block->taken;
    test->opcode = opposites[k / 2][!(k % 2)];
    test->args[SLOT_A] = test->args[SLOT_B];
    test->args[SLOT_B] = a;
    block->taken = block->next;
    block->next = taken;
    return true;
  }
  return false;
}

// Where `second` is skipped, the predicate that the first test left must lead to the same place.
static bool join_tests(Backend *backend, Block *block, Block *second) {
  Block *other = block->taken == second ? block->next : block->taken;
  size_t count = second->code.count;
  if (second == block || second->ending != END_BRANCH || !count || count > MAX_GUARDED_TEST ||
      (second->taken != other && second->next != other) ||
      !can_guard_code(second, second->code.items[count - 1]))
    return false;
  if ((block->taken == other) != (second->taken == other) && !invert_test(second) && !invert_test(block))
    return false;
  absorb(backend, block, second, block->taken == second ? GUARD_TRUE : GUARD_FALSE);
  block_take_ending(block, second);
  second->ending = END_EXIT;
  other->predecessors--;
  return true;
}

void predicate_branches(Backend *backend, Routine *routine) {
  simplify_flow(backend, routine);
  EACH_BLOCK (block, routine) {
    while (block->ending == END_BRANCH &&
           (join_tests(backend, block, block->taken) || join_tests(backend, block, block->next)))
      continue;
  }
  EACH_BLOCK (block, routine) {
    if (block->ending != END_BRANCH) continue;
    Block *yes = block->taken, *no = block->next;
    Block *after_yes = can_guard(yes) ? yes->next : NULL, *after_no = can_guard(no) ? no->next : NULL;
    Block *join = after_yes == no ? no : after_no == yes ? yes : after_yes == after_no ? after_yes : NULL;
    if (!join) continue;
    if (join != yes) absorb(backend, block, yes, GUARD_TRUE);
    if (join != no) absorb(backend, block, no, GUARD_FALSE);
    block->ending = END_GOTO;
    block->next = join;
  }
  simplify_flow(backend, routine);
}
