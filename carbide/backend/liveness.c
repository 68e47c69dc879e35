// Liveness by backward data flow. Only registers that cross a block's edge take part in the bit sets.
#include "backend/liveness.h"

#include <string.h>

typedef struct LiveSets {
  Arena *arena;
  const Routine *routine;
  Liveness result;
  int *bit_of;       // by register ID, or NO_INDEX
  Reg **crossing;    // by bit
  size_t words;      // in a set
  uint64_t *live_in; // a set for each block
} LiveSets;

static void find_crossing_registers(LiveSets *flow) {
  size_t count = flow->routine->regs.count;
  const Block **written_in = ARENA_ARRAY(flow->arena, const Block *, count);
  flow->bit_of = ARENA_ARRAY(flow->arena, int, count);
  flow->crossing = ARENA_ARRAY(flow->arena, Reg *, count);
  int bits = 0;
  for (size_t i = 0; i < count; i++) flow->bit_of[i] = NO_INDEX;
  EACH_BLOCK (block, flow->routine) {
    EACH_INSTR (instr, block) {
      for (int at = 0; at < ARGS_PER_INSTR; at++) {
        Reg *reg = instr_read(instr, at);
        if (!reg || written_in[reg->id] == block || flow->bit_of[reg->id] != NO_INDEX) continue;
        flow->bit_of[reg->id] = bits;
        flow->crossing[bits++] = reg;
      }
      if (instr_written(instr)) written_in[instr_written(instr)->id] = block;
    }
  }
  flow->words = (size_t)bits / 64 + 1;
}

static void set_live(const LiveSets *flow, uint64_t *set, const Reg *reg, bool live) {
  if (!reg || flow->bit_of[reg->id] == NO_INDEX) return;
  int bit = flow->bit_of[reg->id];
  uint64_t mask = 1ULL << (bit % 64);
  set[bit / 64] = live ? set[bit / 64] | mask : set[bit / 64] & ~mask;
}

static void find_live_out(const LiveSets *flow, const Block *block, uint64_t *set) {
  memset(set, 0, flow->words * sizeof *set);
  Block *successors[2];
  for (int i = block_successors(block, successors); i-- > 0;) {
    const uint64_t *in = flow->live_in + successors[i]->index * flow->words;
    for (size_t word = 0; word < flow->words; word++) set[word] |= in[word];
  }
}

// True if the block's live-in set grew.
static bool update_block(LiveSets *flow, const Block *block, uint64_t *set) {
  find_live_out(flow, block, set);
  for (size_t i = block->code.count; i-- > 0;) {
    const Instr *instr = block->code.items[i];
    set_live(flow, set, instr_written(instr), false);
    for (int at = 0; at < ARGS_PER_INSTR; at++) set_live(flow, set, instr_read(instr, at), true);
  }
  uint64_t *in = flow->live_in + block->index * flow->words;
  bool grew = memcmp(in, set, flow->words * sizeof *set) != 0;
  memcpy(in, set, flow->words * sizeof *set);
  return grew;
}

// Spans are added from the routine's end to its start, so a new one can only touch the latest.
static void add_span(LiveSets *flow, const Reg *reg, uint32_t first, uint32_t last) {
  LiveSpans *spans = &flow->result.spans[reg->id];
  if (spans->count && spans->items[spans->count - 1].first <= last + 1)
    spans->items[spans->count - 1].first = first;
  else
    VEC_PUSH(flow->arena, *spans, (LiveSpan){first, last});
}

// A register is taken to be live from the block's start, until the instruction that writes it is found.
static void add_block_spans(LiveSets *flow, const Block *block, uint64_t *set) {
  uint32_t start = flow->result.starts[block->index];
  find_live_out(flow, block, set);
  for (size_t word = 0; word < flow->words; word++) {
    for (uint64_t bits = set[word]; bits; bits &= bits - 1) {
      const Reg *reg = flow->crossing[word * 64 + (size_t)__builtin_ctzll(bits)];
      add_span(flow, reg, start, end_position(&flow->result, block));
    }
  }
  for (size_t i = block->code.count; i-- > 0;) {
    const Instr *instr = block->code.items[i];
    uint32_t reads = read_position(&flow->result, block, i);
    // A vector instruction writes d while it still reads its other registers.
    if (instr_written(instr))
      add_span(flow, instr_written(instr), reads + !instr_is_vector(instr), reads + 1);
    for (int at = 0; at < ARGS_PER_INSTR; at++)
      if (instr_read(instr, at)) add_span(flow, instr_read(instr, at), start, reads);
  }
}

Liveness find_liveness(Arena *arena, const Routine *routine) {
  size_t block_count = routine->blocks.count;
  LiveSets flow = {.arena = arena,
                   .routine = routine,
                   .result = {.spans = ARENA_ARRAY(arena, LiveSpans, routine->regs.count),
                              .starts = ARENA_ARRAY(arena, uint32_t, block_count + 1)}};
  for (size_t i = 0; i < block_count; i++)
    flow.result.starts[i + 1] =
        flow.result.starts[i] + 2 + 2 * (uint32_t)routine->blocks.items[i]->code.count;
  find_crossing_registers(&flow);
  flow.live_in = ARENA_ARRAY(arena, uint64_t, block_count * flow.words);
  uint64_t *set = ARENA_ARRAY(arena, uint64_t, flow.words);
  for (bool grew = true; grew;) {
    grew = false;
    for (size_t i = block_count; i-- > 0;) grew |= update_block(&flow, routine->blocks.items[i], set);
  }
  for (size_t i = block_count; i-- > 0;) add_block_spans(&flow, routine->blocks.items[i], set);
  return flow.result;
}
