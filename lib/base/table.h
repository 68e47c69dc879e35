// A hash table from byte strings to pointers, in an arena. A zeroed Table is empty.
#pragma once

#include "base/arena.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct Table {
  struct TableSlot *slots;
  size_t count, capacity;
} Table;

// NULL if the key is absent.
void *table_get(const Table *table, const void *key, size_t length);
// Copies the key, and replaces any value that it had.
void table_put(Arena *arena, Table *table, const void *key, size_t length, void *value);
// The same, for keys that are C strings.
void *table_find(const Table *table, const char *name);
void table_set(Arena *arena, Table *table, const char *name, void *value);
// For a table that is only a set of strings. False if the name was there already.
bool table_add(Arena *arena, Table *table, const char *name);

// The same on every host and in every release, so it may be stored.
uint64_t hash_bytes(uint64_t seed, const void *bytes, size_t length);
