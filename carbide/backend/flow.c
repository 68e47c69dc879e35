// Cleaning up the control-flow graph. A branch costs several cycles, so each one removed counts.
//
// Selection makes a block for every join and every jump, and many are empty. Tidying points each jump past
// the empty blocks, drops what nothing reaches, and merges a block into the one before it if that is its only
// way in. Blocks never change their order.
#include "backend/cues.h"
#include "backend/passes.h"

enum { MAX_HOPS = 16 }; // through empty blocks, which may form a ring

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
  if (last && !backend->program->keeps_all && last->args[SLOT_D].kind == ARG_PREDICATE && instr_is_pure(last))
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

static void merge_blocks(Backend *backend, Routine *routine) {
  size_t kept = 0;
  EACH_BLOCK (block, routine) {
    Block *before = kept ? routine->blocks.items[kept - 1] : NULL;
    if (before && before->ending == END_GOTO && before->next == block && block->predecessors == 1) {
      EACH_INSTR (instr, block) VEC_PUSH(backend->arena, before->code, instr);
      block_take_ending(before, block);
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
