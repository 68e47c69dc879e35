// Finds out whether this process is one of several, and loads MPI if so.
#include "ranks.h"

#include "base/file.h"
#include "base/text.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

// What the environment says of how this process was started.
typedef enum Launch { LAUNCH_ALONE, LAUNCH_WITH_OTHERS, LAUNCH_PERHAPS_WITH_OTHERS } Launch;

// 0 if it is not set.
static int64_t environment_number(const char *name) {
  const char *text = getenv(name);
  int64_t number = 0;
  return text && string_to_integer(text, &number) ? number : 0;
}

// Open MPI's launcher gives the size of the job in one variable, and those that speak PMI in another. PMIx
// gives only the rank. Slurm gives the size too, but also to programs that it starts without MPI.
static Launch find_launch(void) {
  int64_t open_mpi = environment_number("OMPI_COMM_WORLD_SIZE"),
          slurm = environment_number("SLURM_STEP_NUM_TASKS");
  if (open_mpi > 1 || environment_number("PMI_SIZE") > 1) return LAUNCH_WITH_OTHERS;
  if (open_mpi == 1 || !getenv("PMIX_RANK")) return LAUNCH_ALONE;
  if (environment_number("PMIX_RANK") > 0 || slurm > 1) return LAUNCH_WITH_OTHERS;
  return slurm == 1 ? LAUNCH_ALONE : LAUNCH_PERHAPS_WITH_OTHERS;
}

// Returns NULL, or why it could not. `ranks` is left open only if there are several.
static const char *join_others(Ranks *ranks, Arena *arena) {
  const char *path = path_installed(arena, "lib/scheelite/ranks.so");
  if (!file_exists(path)) return "this build has no MPI; install it and build again";
  // Open MPI's own plug-ins look for its symbols among the global ones.
  void *module = dlopen(path, RTLD_NOW | RTLD_GLOBAL);
  void *symbol = module ? dlsym(module, "ranks_join") : NULL;
  if (!symbol) return dlerror();
  RanksJoin *join = NULL;
  memcpy(&join, &symbol, sizeof join);
  if (join(ranks)) {
    if (ranks->count > 1) return NULL;
    ranks->close();
  }
  // Under another MPI's launcher each process finds itself alone.
  return "start them with the `mpirun` of the MPI that simfabric was built with";
}

bool ranks_open(Ranks **ranks, Arena *arena, Diagnostics *diagnostics) {
  *ranks = NULL;
  Launch launch = find_launch();
  if (launch == LAUNCH_ALONE) return true;
  Ranks *joined = ARENA_NEW(arena, Ranks);
  const char *problem = join_others(joined, arena);
  if (problem && launch == LAUNCH_PERHAPS_WITH_OTHERS) return true;
  if (problem) {
    Diagnostic error =
        diagnostic_error(CODE_CANNOT_JOIN_RANKS, (Location){0}, "cannot run on several ranks: %s", problem);
    diagnostic_note(&error, (Location){0}, "for a run of its own inside an MPI job, add the term `alone`");
    say_diagnostic(diagnostics, &error);
    return false;
  }
  joined->allows_threads = ranks_least(joined, joined->allows_threads);
  if (!joined->allows_threads && ranks_is_first(joined))
    say_warning(diagnostics, CODE_NO_THREADS_IN_MPI, (Location){0},
                "this MPI allows no threads, so each rank uses one; start a rank for each core");
  *ranks = joined;
  return true;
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

size_t ranks_first_to_differ(const Ranks *ranks, uint64_t value) {
  if (!ranks) return 0;
  Arena scratch = {0};
  const int64_t *values = share(ranks, (int64_t)value, &scratch);
  size_t rank = 1;
  while (rank < ranks_count(ranks) && values[rank] == values[0]) rank++;
  arena_free(&scratch);
  return rank % ranks_count(ranks);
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
