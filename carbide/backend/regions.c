// Finding loops from the layout: a backward branch closes one.
#include "backend/regions.h"

// Whether blocks `first` to `last` are entered only from the block before them, and make no call.
static bool is_closed_loop(const Routine *routine, uint32_t first, uint32_t last) {
  const Block *preheader = routine->blocks.items[first - 1];
  if (preheader->ending != END_GOTO && preheader->ending != END_BRANCH) return false;
  int64_t other_ways_in = 0;
  for (uint32_t index = first - 1; index <= last; index++) {
    Block *block = routine->blocks.items[index], *successors[2];
    for (int i = block_successors(block, successors); i-- > 0;)
      other_ways_in -= successors[i]->index >= first && successors[i]->index <= last;
    if (block == preheader) continue;
    if (block->entry) return false;
    other_ways_in += block->predecessors;
    EACH_INSTR (instr, block) {
      if (instr->callee) return false;
    }
  }
  return other_ways_in == 0;
}

static void add_regions(Backend *backend, const Routine *routine, CodeRegions *regions) {
  uint32_t first_free = 0; // no loop so far reaches this block
  EACH_BLOCK (block, routine) {
    Block *successors[2];
    uint32_t top = UINT32_MAX;
    for (int i = block_successors(block, successors); i-- > 0;)
      if (successors[i]->index <= block->index) top = successors[i]->index;
    VEC_PUSH(backend->arena, *regions, (CodeRegion){routine, &routine->blocks.items[block->index], 1, NULL});
    if (top == UINT32_MAX) continue;
    if (top > first_free && is_closed_loop(routine, top, block->index)) {
      size_t count = block->index - top + 1;
      regions->count -= count - 1;
      CodeRegion *loop = &regions->items[regions->count - 1];
      loop->count = count;
      loop->preheader = routine->blocks.items[top - 1];
    }
    first_free = block->index + 1;
  }
}

CodeRegions find_regions(Backend *backend) {
  CodeRegions regions = {0};
  EACH_ROUTINE (routine, backend) add_regions(backend, routine, &regions);
  return regions;
}
