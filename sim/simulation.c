// Chooses the threads, makes attempts until one stands, and gathers what the bands found.
#include "simulation.h"

#include "finish/core_file.h"
#include "team/attempt.h"

#include <inttypes.h>
#include <sched.h>
#include <unistd.h>

// A smaller band would gain too little to pay for its meetings on a busy host.
enum { LEAST_TILES_FOR_A_THREAD = 2048 };

struct Simulation {
  Arena arena;
  Layout layout;
  Attempt attempt;
  Team team;
};

static int64_t usable_cores(const Ranks *ranks) {
  cpu_set_t allowed;
  int64_t online = sysconf(_SC_NPROCESSORS_ONLN);
  int64_t cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : online;
  return ranks && cores > online / ranks->neighbours ? online / ranks->neighbours : cores;
}

static size_t choose_threads(const Layout *layout, const RunOptions *options) {
  int64_t ranks = options->ranks ? options->ranks->count : 1;
  int64_t threads =
      options->threads ? options->threads : layout->tile_count / LEAST_TILES_FOR_A_THREAD / ranks;
  if (threads > layout->image->height / ranks) threads = layout->image->height / ranks;
  if (threads > usable_cores(options->ranks)) threads = usable_cores(options->ranks);
  return (size_t)ranks_least(options->ranks, options->reference || threads < 1 ? 1 : threads);
}

static bool fits_host(const Layout *layout, const Ranks *ranks, size_t threads, Diagnostics *diagnostics) {
  const uint32_t *starts = &layout->band_starts[ranks ? (size_t)ranks->rank * threads : 0];
  uint64_t needed = layout_bytes(layout, starts[0], starts[threads]);
  uint64_t present = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
  if (needed > present) {
    diag_error(diagnostics, (Location){0},
               "out of host memory: the tiles need %" PRIu64 " bytes, and this host has %" PRIu64, needed,
               present);
    diag_note(diagnostics, (Location){0},
              "use a smaller fabric, or share it among several hosts with `mpirun`");
  }
  return ranks_least(ranks, needed <= present);
}

static bool make_attempts(Simulation *simulation, Diagnostics *diagnostics) {
  Attempt *attempt = &simulation->attempt;
  Layout *layout = &simulation->layout;
  const Ranks *ranks = attempt->options.ranks;
  for (;;) {
    size_t threads = choose_threads(layout, &attempt->options),
           bands = threads * (size_t)(ranks ? ranks->count : 1);
    layout_cut(layout, &simulation->arena, attempt->options.reference ? 1 : bands, bands);
    if (!fits_host(layout, ranks, threads, diagnostics)) return false;
    if (!team_run(&simulation->team, layout, ranks, threads, attempt_run, attempt)) {
      attempt->options.threads = 1;
    } else if (attempt->settled) {
      return true;
    } else {
      attempt->options = attempt->next_options;
      attempt->caution = attempt->learnt;
    }
    team_free(&simulation->team);
  }
}

static void gather_outcome(Simulation *simulation, Arena *arena, Outcome *outcome) {
  const Team *team = &simulation->team;
  Profile *profile = simulation->attempt.options.observer.profile;
  *outcome = (Outcome){.stop = simulation->attempt.stop, .cycles = simulation->attempt.cycles};
  Arena scratch = {0};
  Text own = {.arena = &scratch};
  for (size_t i = 0; i < team->size; i++) findings_pack(&team->members[i].band, &own);
  const Parcel *parcels = ranks_gather(team->ranks, (Parcel){own.chars, own.length}, &scratch);
  if (ranks_is_first(team->ranks)) {
    for (size_t band = 0, rank = 0; band < team->layout->band_count; rank++) {
      const char *next = parcels[rank].bytes;
      for (size_t i = 0; i < team->size; i++)
        next = findings_add(next, team->layout, band++, arena, outcome, profile);
    }
    findings_sort(team->layout, arena, outcome, profile);
  }
  arena_free(&scratch);
}

Simulation *simulate(const Image *image, const RunOptions *options, Arena *arena, Diagnostics *diagnostics,
                     Outcome *outcome) {
  Simulation *simulation = ARENA_NEW(arena, Simulation);
  simulation->layout = layout_new(image, &simulation->arena);
  simulation->attempt.options = *options;
  if (options->observer.trace || options->observer.watched) simulation->attempt.options.reference = true;
  if (!make_attempts(simulation, diagnostics)) {
    simulation_free(simulation);
    return NULL;
  }
  gather_outcome(simulation, arena, outcome);
  return simulation;
}

bool simulation_write_core(Simulation *simulation, const char *path, const char *report,
                           Diagnostics *diagnostics) {
  return core_file_write(&simulation->team, simulation->attempt.cycles, path, report, diagnostics);
}

void simulation_free(Simulation *simulation) {
  if (!simulation) return;
  team_free(&simulation->team);
  arena_free(&simulation->arena);
}
