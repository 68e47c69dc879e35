// Telling apart things of one name.
#include "ir/names.h"

const char *unique_name(UniqueNames *names, const char *wanted) {
  Arena *arena = names->arena;
  const char *name = wanted;
  unsigned *last = table_find(&names->taken, wanted);
  while (last && table_find(&names->taken, name)) name = arena_printf(arena, "%s.%u", wanted, ++*last);
  table_set(arena, &names->taken, name, arena_copy(arena, &(unsigned){1}, sizeof(unsigned)));
  return name;
}
