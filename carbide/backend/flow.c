// Cleaning up the control-flow graph. A branch costs several cycles, so each one removed counts.
//
// Selection makes a block for every join and every jump, and many are empty. Tidying points each jump past
// the empty blocks, drops what nothing reaches, and merges a block into the one before it if that is its only
// way in. Predication, which runs once registers are allocated, removes a short branch altogether: both sides
// run, with each instruction guarded by the predicate P0 or by its opposite. The two tests of `a && b` become
// one in the same way: the comparison for b is guarded by that for a. Blocks never change their order.
#include "backend/cues.h"
#include "backend/passes.h"

enum {
  MAX_HOPS = 16,   // through empty blocks, which may form a ring
  MAX_GUARDED = 5, // instructions on one side of a branch: about the cost of taking it
  MAX_GUARDED_TEST = 3,
};

static Block *skip_empty_blocks(Block *block) {
  for (int hop = 0; hop < MAX_HOPS && !block->entry && !block->code.count && block->ending == END_GOTO; hop++)
    block = block->next;
  return block;
}

static bool is_same(void *wanted, Instr *instr) {
  return instr == wanted;
}

static void drop_branch(Backend *backend, Block *block) {
  block->ending = END_GOTO;
  Instr *last = block->code.count ? block->code.items[block->code.count - 1] : NULL;
  if (last && last->args[SLOT_D].kind == ARG_PREDICATE && instr_is_pure(last))
    remove_instrs(backend, block, is_same, last);
}

// Backwards, so that a chain of forward jumps is followed only once.
static void thread_jumps(Backend *backend, Routine *routine) {
  for (size_t i = routine->blocks.count; i-- > 0;) {
    Block *block = routine->blocks.items[i], *successors[2];
    int count = block_successors(block, successors);
    if (count > 0) block->next = skip_empty_blocks(block->next);
    if (count > 1) block->taken = skip_empty_blocks(block->taken);
    if (block->ending == END_BRANCH && block->next == block->taken) drop_branch(backend, block);
  }
}

static void remove_unreachable(Backend *backend, Routine *routine) {
  routine_renumber(routine);
  bool *reached = ARENA_ARRAY(backend->arena, bool, routine->blocks.count);
  Block **work = ARENA_ARRAY(backend->arena, Block *, routine->blocks.count);
  size_t waiting = 0, kept = 0;
  EACH_BLOCK (block, routine) {
    reached[block->index] = block->entry != NULL;
    if (block->entry) work[waiting++] = block;
  }
  while (waiting) {
    Block *successors[2];
    for (int i = block_successors(work[--waiting], successors); i-- > 0;) {
      if (!reached[successors[i]->index]) work[waiting++] = successors[i];
      reached[successors[i]->index] = true;
    }
  }
  EACH_BLOCK (block, routine) {
    if (reached[block->index]) routine->blocks.items[kept++] = block;
  }
  routine->blocks.count = kept;
  routine_renumber(routine);
}

static void take_ending(Block *to, const Block *from) {
  to->ending = from->ending;
  to->next = from->next;
  to->taken = from->taken;
  to->at = from->at;
}

static void merge_blocks(Backend *backend, Routine *routine) {
  size_t kept = 0;
  EACH_BLOCK (block, routine) {
    Block *before = kept ? routine->blocks.items[kept - 1] : NULL;
    if (before && before->ending == END_GOTO && before->next == block && block->predecessors == 1) {
      EACH_INSTR (instr, block) VEC_PUSH(backend->arena, before->code, instr);
      take_ending(before, block);
    } else {
      routine->blocks.items[kept++] = block;
    }
  }
  routine->blocks.count = kept;
  routine_renumber(routine);
}

void simplify_flow(Backend *backend, Routine *routine) {
  thread_jumps(backend, routine);
  remove_unreachable(backend, routine);
  merge_blocks(backend, routine);
}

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
  take_ending(block, second);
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
