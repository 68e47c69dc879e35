// A *pile* is a list of pointers that is filled and emptied all the time, as a bucket of a timing wheel is.
// It lies in *sheaves*, which many piles share, so their memory follows what they hold together.
#pragma once

#include "base/arena.h"

enum { SHEAF_ITEMS = 62 };

// A pile points to its latest sheaf, or is NULL.
typedef struct Sheaf {
  struct Sheaf *next;
  size_t count;
  void *items[SHEAF_ITEMS];
} Sheaf;

// Start from `(Sheaves){.arena = arena}`.
typedef struct Sheaves {
  Arena *arena;
  Sheaf *spare;
} Sheaves;

static inline void pile_add(Sheaves *sheaves, Sheaf **pile, void *item) {
  if (__builtin_expect(!*pile || (*pile)->count == SHEAF_ITEMS, 0)) {
    Sheaf *sheaf = sheaves->spare ? sheaves->spare : ARENA_NEW(sheaves->arena, Sheaf);
    sheaves->spare = sheaf->next;
    sheaf->next = *pile;
    sheaf->count = 0;
    *pile = sheaf;
  }
  (*pile)->items[(*pile)->count++] = item;
}

// Drops the latest sheaf.
static inline void pile_drop(Sheaves *sheaves, Sheaf **pile) {
  Sheaf *sheaf = *pile;
  *pile = sheaf->next;
  sheaf->next = sheaves->spare;
  sheaves->spare = sheaf;
}
