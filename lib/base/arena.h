// Memory that is freed all at once, and growable arrays that live in it.
#pragma once

#include <stdarg.h>
#include <stddef.h>

#define PRINTF_LIKE(at) __attribute__((format(printf, at, (at) + 1)))
#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

// A zeroed Arena is empty and ready.
typedef struct Arena {
  struct ArenaBlock *blocks;
} Arena;

// No allocation returns NULL, so a program says once what happens when the host has no memory left. Its
// function gets the bytes that were wanted, or 0 if that is not known. If it returns, or there is none, that
// is an abort.
typedef void OutOfMemory(size_t bytes);
void on_out_of_memory(OutOfMemory *ending);
_Noreturn void out_of_memory(size_t bytes);

// Zeroed and aligned for any type.
void *arena_alloc(Arena *arena, size_t bytes) __attribute__((returns_nonnull));
void *arena_copy(Arena *arena, const void *from, size_t bytes);
char *arena_strdup(Arena *arena, const char *text);
char *arena_strndup(Arena *arena, const char *text, size_t length);
char *arena_printf(Arena *arena, const char *format, ...) PRINTF_LIKE(2);
char *arena_vprintf(Arena *arena, const char *format, va_list arguments);
void arena_free(Arena *arena);

#define ARENA_NEW(arena, Type) ((Type *)arena_alloc(arena, sizeof(Type)))
#define ARENA_ARRAY(arena, Type, n) ((Type *)arena_alloc(arena, sizeof(Type) * (size_t)(n)))

// A growable array; zeroed, it is empty. Growing may move the items.
#define VEC(Type)                                                                                            \
  struct {                                                                                                   \
    Type *items;                                                                                             \
    size_t count, capacity;                                                                                  \
  }

typedef VEC(const char *) Strings;

// Returns `items` or a larger copy, with room for at least one more than `count`.
void *arena_grow(Arena *arena, void *items, size_t count, size_t *capacity, size_t item_size);

// The value is computed first, so that it may itself push onto the same array.
#define VEC_PUSH(arena, vec, ...)                                                                            \
  do {                                                                                                       \
    __typeof__(*(vec).items) pushed_ = (__VA_ARGS__);                                                        \
    (vec).items = arena_grow(arena, (vec).items, (vec).count, &(vec).capacity, sizeof(__typeof__(pushed_))); \
    (vec).items[(vec).count++] = pushed_;                                                                    \
  } while (0)

// `item` points to each element in turn.
#define VEC_EACH(item, vec)                                                                                  \
  for (__typeof__(*(vec).items) *(item) = (vec).items; (item) && (item) < (vec).items + (vec).count; (item)++)
