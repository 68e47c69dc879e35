// Finds out whether this process is one of several, and loads MPI if so.
#include "ranks.h"

#include "base/file.h"
#include "base/text.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

// Open MPI's launcher sets the first, and MPICH's and Slurm's the second.
static bool was_launched_with_others(void) {
  static const char *const names[] = {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE"};
  for (size_t i = 0; i < COUNT_OF(names); i++) {
    const char *text = getenv(names[i]);
    int64_t count = 0;
    if (text && string_to_integer(text, &count) && count > 1) return true;
  }
  return false;
}

bool ranks_open(Ranks **ranks, Arena *arena, Diagnostics *diagnostics) {
  *ranks = NULL;
  if (!was_launched_with_others()) return true;
  const char *path = path_installed(arena, "lib/scheelite/ranks.so");
  // Open MPI's own plug-ins look for its symbols among the global ones.
  void *module = file_exists(path) ? dlopen(path, RTLD_NOW | RTLD_GLOBAL) : NULL;
  void *symbol = module ? dlsym(module, "ranks_join") : NULL;
  if (!symbol) {
    say_error(diagnostics, CODE_CANNOT_JOIN_RANKS, (Location){0}, "cannot run on several ranks: %s",
              file_exists(path) ? dlerror() : "this build has no MPI; install it and build again");
    return false;
  }
  RanksJoin *join = NULL;
  memcpy(&join, &symbol, sizeof join);
  Ranks *joined = ARENA_NEW(arena, Ranks);
  if (join(joined)) {
    *ranks = joined;
    return true;
  }
  say_error(
      diagnostics, CODE_CANNOT_JOIN_RANKS, (Location){0},
      "cannot run on several ranks: start them with the `mpirun` of the MPI that simfabric was built with");
  return false;
}

bool ranks_is_first(const Ranks *ranks) {
  return !ranks || ranks->rank == 0;
}

void ranks_close(Ranks *ranks) {
  if (ranks) ranks->close();
}

// Every rank's value, by rank.
static int64_t *share(const Ranks *ranks, int64_t value, Arena *arena) {
  int64_t *out = ARENA_ARRAY(arena, int64_t, ranks->count), *in = ARENA_ARRAY(arena, int64_t, ranks->count);
  for (int rank = 0; rank < ranks->count; rank++) out[rank] = value;
  ranks->trade(out, in, sizeof *out);
  return in;
}

int64_t ranks_least(const Ranks *ranks, int64_t value) {
  if (!ranks) return value;
  Arena scratch = {0};
  const int64_t *values = share(ranks, value, &scratch);
  for (int rank = 0; rank < ranks->count; rank++)
    if (values[rank] < value) value = values[rank];
  arena_free(&scratch);
  return value;
}

int64_t ranks_sum(const Ranks *ranks, int64_t value) {
  if (!ranks) return value;
  Arena scratch = {0};
  const int64_t *values = share(ranks, value, &scratch);
  int64_t sum = 0;
  for (int rank = 0; rank < ranks->count; rank++) sum += values[rank];
  arena_free(&scratch);
  return sum;
}

Parcel *ranks_gather(const Ranks *ranks, Parcel own, Audience audience, Arena *arena) {
  Parcel *in = ARENA_ARRAY(arena, Parcel, ranks_count(ranks));
  if (ranks) {
    const int64_t *lengths = share(ranks, (int64_t)own.length, arena);
    Parcel *out = ARENA_ARRAY(arena, Parcel, ranks->count);
    for (int rank = 0; rank < ranks->count; rank++) {
      if (rank == ranks->rank) continue;
      if (audience == FOR_EVERY_RANK || rank == 0) out[rank] = own;
      if (audience == FOR_EVERY_RANK || ranks->rank == 0)
        in[rank] = (Parcel){arena_alloc(arena, (size_t)lengths[rank]), (size_t)lengths[rank]};
    }
    ranks->ship(out, in);
  }
  in[ranks_own(ranks)] = own;
  return in;
}
