// The arena: zeroed blocks from the host, handed out front to back.
#include "base/arena.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef __has_feature
#if __has_feature(address_sanitizer)
#define ARENA_POISONS
#endif
#endif

// Under AddressSanitizer a poisoned gap follows each allocation, so that overruns inside a block are caught.
#if defined(__SANITIZE_ADDRESS__) || defined(ARENA_POISONS)
#include <sanitizer/asan_interface.h>
enum { GAP = 16 };
#else
#define ASAN_POISON_MEMORY_REGION(start, bytes) ((void)(start), (void)(bytes))
#define ASAN_UNPOISON_MEMORY_REGION(start, bytes) ((void)(start), (void)(bytes))
enum { GAP = 0 };
#endif

enum { ALIGNMENT = _Alignof(max_align_t), FIRST_BLOCK = 4 << 10, LARGEST_BLOCK = 1 << 20 };

typedef struct ArenaBlock {
  struct ArenaBlock *next;
  size_t used, size;
  _Alignas(max_align_t) unsigned char bytes[];
} ArenaBlock;

static OutOfMemory *out_of_memory_ending;

void on_out_of_memory(OutOfMemory *ending) {
  out_of_memory_ending = ending;
}

void out_of_memory(size_t bytes) {
  if (out_of_memory_ending) out_of_memory_ending(bytes);
  abort();
}

static ArenaBlock *new_block(size_t size) {
  ArenaBlock *block = calloc(1, sizeof *block + size);
  if (!block) out_of_memory(size);
  block->size = size;
  ASAN_POISON_MEMORY_REGION(block->bytes, size);
  return block;
}

// The first block is the one being filled. A large request gets a block of its own behind it.
static ArenaBlock *block_with_room(Arena *arena, size_t bytes) {
  ArenaBlock *first = arena->blocks;
  if (first && first->size - first->used >= bytes) return first;
  size_t size = FIRST_BLOCK;
  if (first) size = first->size < LARGEST_BLOCK / 2 ? 2 * first->size : LARGEST_BLOCK;
  bool alone = bytes > size / 2;
  ArenaBlock *block = new_block(alone ? bytes : size);
  ArenaBlock **link = alone && first ? &first->next : &arena->blocks;
  block->next = *link;
  *link = block;
  return block;
}

void *arena_alloc(Arena *arena, size_t bytes) {
  if (bytes > PTRDIFF_MAX / 2) out_of_memory(bytes);
  size_t padded = (bytes + GAP + ALIGNMENT - (bytes > 0)) / ALIGNMENT * ALIGNMENT;
  ArenaBlock *block = block_with_room(arena, padded);
  void *start = block->bytes + block->used;
  block->used += padded;
  ASAN_UNPOISON_MEMORY_REGION(start, bytes);
  return start;
}

void *arena_copy(Arena *arena, const void *from, size_t bytes) {
  void *copy = arena_alloc(arena, bytes);
  if (bytes) memcpy(copy, from, bytes);
  return copy;
}

char *arena_strdup(Arena *arena, const char *text) {
  return arena_strndup(arena, text, strlen(text));
}

char *arena_strndup(Arena *arena, const char *text, size_t length) {
  char *copy = arena_alloc(arena, length + 1);
  if (length) memcpy(copy, text, length);
  return copy;
}

char *arena_printf(Arena *arena, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text = arena_vprintf(arena, format, arguments);
  va_end(arguments);
  return text;
}

char *arena_vprintf(Arena *arena, const char *format, va_list arguments) {
  char brief[256];
  va_list first_try;
  va_copy(first_try, arguments);
  int length = vsnprintf(brief, sizeof brief, format, first_try);
  va_end(first_try);
  if (length < 0) return arena_strdup(arena, "");
  if ((size_t)length < sizeof brief) return arena_strndup(arena, brief, (size_t)length);
  char *text = arena_alloc(arena, (size_t)length + 1);
  vsnprintf(text, (size_t)length + 1, format, arguments);
  return text;
}

void arena_free(Arena *arena) {
  // The Arena may itself live in one of its blocks, so it is not touched once freeing starts.
  ArenaBlock *block = arena->blocks;
  arena->blocks = NULL;
  while (block) {
    ArenaBlock *next = block->next;
    free(block);
    block = next;
  }
}

void *arena_grow(Arena *arena, void *items, size_t count, size_t *capacity, size_t item_size) {
  if (count < *capacity) return items;
  size_t wanted = count < 2 ? 4 : 2 * count;
  size_t bytes = 0;
  if (__builtin_mul_overflow(wanted, item_size, &bytes)) out_of_memory(SIZE_MAX);
  void *larger = arena_alloc(arena, bytes);
  if (count) memcpy(larger, items, count * item_size);
  *capacity = wanted;
  return larger;
}
