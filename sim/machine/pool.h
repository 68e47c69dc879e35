// Tightly packed memory for the state of many tiles, on huge pages once there is enough of it.
#pragma once

#include "base/arena.h"

enum { POOL_LINE = 64 };

typedef struct PoolChunk {
  char *start, *next, *end;
} PoolChunk;

// Start from `(Pool){.arena = arena}`. What a chunk holds lies from its `start` to its `next`, with no gaps.
typedef struct Pool {
  Arena *arena;
  size_t lead; // each chunk starts so far past the start of a cache line
  VEC(PoolChunk) chunks;
} Pool;

static inline size_t pool_size(size_t bytes) {
  return (bytes + 7) / 8 * 8;
}

// Whole cache lines. If a pool gives only such sizes, all that it gives lies alike in its lines.
static inline size_t pool_lines(size_t bytes) {
  return (bytes + POOL_LINE - 1) / POOL_LINE * POOL_LINE;
}

// Zeroed, and aligned for a pointer.
void *pool_alloc(Pool *pool, size_t bytes) __attribute__((returns_nonnull));
