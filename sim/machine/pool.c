// A pool's chunks come from its arena, and grow in size.
#include "machine/pool.h"

#include <stdbool.h>
#include <stdint.h>
#include <sys/mman.h>

enum { FIRST_CHUNK = 64 << 10, HUGE_PAGE = 2 << 20, LARGEST_CHUNK = 64 << 20 };

static void add_chunk(Pool *pool, size_t least) {
  size_t size = pool->chunks.count < 5 ? (size_t)FIRST_CHUNK << 2 * pool->chunks.count : LARGEST_CHUNK;
  if (size < least) size = least;
  bool huge = size >= HUGE_PAGE;
  size_t alignment = huge ? HUGE_PAGE : POOL_LINE;
  char *start = arena_alloc(pool->arena, size + alignment + pool->lead);
  start += -(uintptr_t)start % alignment;
  if (huge) madvise(start, size, MADV_HUGEPAGE);
  start += pool->lead;
  VEC_PUSH(pool->arena, pool->chunks, (PoolChunk){start, start, start + size});
}

void *pool_alloc(Pool *pool, size_t bytes) {
  bytes = pool_size(bytes);
  PoolChunk *last = pool->chunks.count ? &pool->chunks.items[pool->chunks.count - 1] : NULL;
  if (!last || (size_t)(last->end - last->next) < bytes) add_chunk(pool, bytes);
  last = &pool->chunks.items[pool->chunks.count - 1];
  last->next += bytes;
  return last->next - bytes;
}
