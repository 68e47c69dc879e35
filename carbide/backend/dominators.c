// Finding dominators from the layout, in which only a loop leads backward.
#include "backend/passes.h"

static const Block *common_dominator(const Block **dominators, const Block *a, const Block *b) {
  while (a && b && a != b) {
    if (a->index > b->index)
      a = dominators[a->index];
    else
      b = dominators[b->index];
  }
  return a == b ? a : NULL;
}

const Block **find_dominators(Arena *arena, const Routine *routine) {
  const Block **dominators = ARENA_ARRAY(arena, const Block *, routine->blocks.count);
  bool *is_reached = ARENA_ARRAY(arena, bool, routine->blocks.count);
  Block *successors[2];
  EACH_BLOCK (block, routine) {
    for (int k = block_successors(block, successors); k-- > 0;) {
      uint32_t next = successors[k]->index;
      if (next <= block->index) continue;
      dominators[next] = is_reached[next] ? common_dominator(dominators, block, dominators[next]) : block;
      is_reached[next] = true;
    }
  }
  EACH_BLOCK (block, routine) {
    for (int k = block_successors(block, successors); k-- > 0;)
      if (successors[k]->index <= block->index || successors[k]->entry)
        dominators[successors[k]->index] = NULL;
  }
  return dominators;
}
