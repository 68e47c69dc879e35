// The hash table: open addressing with linear probing, at most half full.
#include "base/table.h"

#include <string.h>

typedef struct TableSlot {
  const void *key; // NULL in a free slot
  size_t length;
  uint64_t hash;
  void *value;
} TableSlot;

// The finalizer of SplitMix64 (Steele, Lea and Flood), a bijection.
static uint64_t mix(uint64_t bits) {
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
  return bits ^ bits >> 31;
}

static uint64_t little_endian(const unsigned char *bytes, size_t length) {
  uint64_t word = 0;
  if (length) memcpy(&word, bytes, length);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
  word = __builtin_bswap64(word);
#endif
  return word;
}

uint64_t hash_bytes(uint64_t seed, const void *bytes, size_t length) {
  const unsigned char *next = bytes;
  uint64_t hash = mix(seed + 0x9e3779b97f4a7c15U * (length + 1));
  for (; length >= sizeof hash; length -= sizeof hash, next += sizeof hash)
    hash = mix(hash ^ little_endian(next, sizeof hash));
  return mix(hash ^ little_endian(next, length));
}

// The slot that holds the key, or the free one where it would go.
static TableSlot *slot_of(const Table *table, const void *key, size_t length, uint64_t hash) {
  for (size_t at = hash;; at++) {
    TableSlot *slot = &table->slots[at & (table->capacity - 1)];
    if (!slot->key) return slot;
    if (slot->hash == hash && slot->length == length && (!length || memcmp(slot->key, key, length) == 0))
      return slot;
  }
}

static void grow(Arena *arena, Table *table) {
  Table old = *table;
  table->capacity = old.capacity ? 2 * old.capacity : 8;
  table->slots = ARENA_ARRAY(arena, TableSlot, table->capacity);
  for (size_t i = 0; i < old.capacity; i++) {
    const TableSlot *slot = &old.slots[i];
    if (slot->key) *slot_of(table, slot->key, slot->length, slot->hash) = *slot;
  }
}

void *table_get(const Table *table, const void *key, size_t length) {
  return table->count ? slot_of(table, key, length, hash_bytes(0, key, length))->value : NULL;
}

void table_put(Arena *arena, Table *table, const void *key, size_t length, void *value) {
  if (2 * table->count >= table->capacity) grow(arena, table);
  uint64_t hash = hash_bytes(0, key, length);
  TableSlot *slot = slot_of(table, key, length, hash);
  if (!slot->key) {
    *slot = (TableSlot){.key = arena_copy(arena, key, length), .length = length, .hash = hash};
    table->count++;
  }
  slot->value = value;
}

void *table_find(const Table *table, const char *name) {
  return table_get(table, name, strlen(name));
}

void table_set(Arena *arena, Table *table, const char *name, void *value) {
  table_put(arena, table, name, strlen(name), value);
}

bool table_add(Arena *arena, Table *table, const char *name) {
  if (table_find(table, name)) return false;
  table_set(arena, table, name, table);
  return true;
}
