// Runs an engine window by window. A *window* is a stretch of cycles that the engine makes in one call, in
// whatever order it likes. At its end the machine is level again, so that is where a run can pause, show its
// progress, move its epoch or take a snapshot.
//
// An engine may spoil the machine's state: it guesses wrong, or some tiles run past the cycle in which
// another one faults. The run then goes back to its recent snapshot, or else to where it began, and the
// engine takes more care. Only the time that the run takes, and its stats, show that.
#include "simulation.h"

#include "base/cgroup.h"
#include "history.h"
#include "inspect/core_file.h"
#include "inspect/survey.h"
#include "machine/core/memory.h"
#include "snapshot/snapshot.h"

#include <inttypes.h>
#include <unistd.h>

enum { LONGEST_WINDOW = 1 << 20, WINDOWS_IN_AN_EPOCH = 256 };

struct Simulation {
  Arena arena;
  Diagnostics *diagnostics;
  RunOptions options;
  Layout layout;
  Engine *engine;
  uint64_t cycle;  // all that comes before it has happened
  uint64_t halt;   // the cycle just after the run's fault, once that is known; or NO_CYCLE_LIMIT
  Stop stop;       // why it stands there
  Snapshot origin; // where the run began; empty for power-on
  History history;
  uint64_t restarts, repeated_cycles;
};

// All of the bands have one epoch.
static const Band *first_band(const Simulation *simulation) {
  return simulation->engine->bands.items[0];
}

static Time now_of(const Simulation *simulation) {
  return band_time(first_band(simulation), simulation->cycle);
}

// ---- Starting, and starting again

static void open_engine(Simulation *simulation, bool is_reference) {
  const RunOptions *options = &simulation->options;
  if (simulation->engine) simulation->engine->methods->close(simulation->engine);
  EngineSetup setup = {&simulation->layout, &options->observer, options->ranks, options->threads};
  simulation->engine = (is_reference ? reference_engine_open : fast_engine_open)(&simulation->arena, setup);
  history_forget(&simulation->history);
  simulation->history =
      (History){.capacity = is_reference ? 0 : options->history_bytes, .every = options->history_windows};
}

// Puts the machine into the state of the recent snapshot, or else of the origin. Returns NULL, or why the
// snapshot is of no use.
static const char *load(Simulation *simulation) {
  double started = seconds_now();
  Restored restored;
  do {
    Engine *engine = simulation->engine;
    Snapshot from = simulation->history.recent.length ? simulation->history.recent : simulation->origin;
    restored = from.bytes ? snapshot_restore(engine, from) : (Restored){.stop = STOP_CYCLE_LIMIT};
    if (!from.bytes) engine->methods->load(engine, true);
    if (restored.standing == STANDING_DEFEATED) open_engine(simulation, true);
  } while (restored.standing != STANDING_SOUND);
  simulation->cycle = restored.cycle;
  simulation->stop = restored.stop;
  if (restored.stop == STOP_FAULT) simulation->halt = restored.cycle;
  history_schedule(&simulation->history, started);
  return restored.problem;
}

static bool fits_host(const Simulation *simulation) {
  const Engine *engine = simulation->engine;
  uint64_t needed = layout_bytes(&simulation->layout, engine->first_tile, engine->end_tile);
  uint64_t present = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
  uint64_t allowed = (uint64_t)cgroup_limits("").memory_bytes;
  const char *owner = allowed < present ? "this job's cgroup allows" : "this host has";
  if (allowed < present) present = allowed;
  if (needed > present) {
    Diagnostic error = diagnostic_error(
        CODE_OUT_OF_HOST_MEMORY, (Location){0},
        "out of host memory: the tiles need %" PRIu64 " bytes, and %s %" PRIu64, needed, owner, present);
    diagnostic_note(&error, (Location){0},
                    "use a smaller fabric, or share it among several hosts with `mpirun`");
    say_diagnostic(simulation->diagnostics, &error);
  }
  return ranks_least(simulation->options.ranks, needed <= present);
}

Simulation *simulation_open(const Image *image, const RunOptions *options, Diagnostics *diagnostics) {
  Arena arena = {0};
  Simulation *simulation = ARENA_NEW(&arena, Simulation);
  *simulation =
      (Simulation){.arena = arena, .diagnostics = diagnostics, .options = *options, .halt = NO_CYCLE_LIMIT};
  simulation->layout = layout_new(image, &simulation->arena);
  open_engine(simulation, options->reference || options->observer.trace || options->observer.watched);
  if (!fits_host(simulation)) {
    simulation_close(simulation);
    return NULL;
  }
  load(simulation);
  return simulation;
}

void simulation_close(Simulation *simulation) {
  if (!simulation) return;
  simulation->engine->methods->close(simulation->engine);
  history_forget(&simulation->history);
  arena_free(&simulation->arena);
}

static const char *begin_at(Simulation *simulation, Snapshot origin) {
  history_forget(&simulation->history);
  simulation->origin = origin;
  simulation->halt = NO_CYCLE_LIMIT;
  return load(simulation);
}

bool simulation_restore(Simulation *simulation, Snapshot snapshot) {
  const char *problem = begin_at(simulation, snapshot.bytes ? snapshot : (Snapshot){"", 0});
  if (!problem) return true;
  say_error(simulation->diagnostics, CODE_CORRUPT_FILE, (Location){0}, "bad snapshot: %s", problem);
  begin_at(simulation, (Snapshot){0});
  return false;
}

void simulation_snapshot(Simulation *simulation, FILE *out) {
  snapshot_write(simulation->engine, now_of(simulation), SCOPE_WHOLE, simulation->stop, out);
}

// ---- Running

static void go_back(Simulation *simulation, Standing standing) {
  uint64_t reached = simulation->cycle;
  if (standing == STANDING_DEFEATED) open_engine(simulation, true);
  load(simulation);
  simulation->restarts++;
  simulation->repeated_cycles += reached - simulation->cycle;
}

static Time window_length(const Simulation *simulation) {
  uint32_t chosen = simulation->options.window;
  return earlier(chosen ? (Time)chosen : simulation->engine->window, LONGEST_WINDOW);
}

// Makes one window that ends at `goal` or before it, going back as often as it must. Returns the cycle at
// which something more will happen, or NO_CYCLE_LIMIT.
static uint64_t run_window(Simulation *simulation, uint64_t goal) {
  for (;;) {
    Engine *engine = simulation->engine;
    const Band *band = first_band(simulation);
    uint64_t end = simulation->cycle + (uint64_t)window_length(simulation);
    if (end > goal) end = goal;
    if (end > simulation->halt) end = simulation->halt;
    Advance advance = engine->methods->advance(engine, now_of(simulation), band_time(band, end));
    if (advance.fault != NEVER) simulation->halt = band_cycle(band, advance.fault + 1);
    if (advance.standing == STANDING_SOUND) {
      simulation->cycle = end < simulation->halt ? end : simulation->halt;
      return advance.next == NEVER ? NO_CYCLE_LIMIT : band_cycle(band, advance.next);
    }
    go_back(simulation, advance.standing);
  }
}

// The last instruction, or the last wavelet, may still be under way at `until`.
static Stop come_to_rest(Simulation *simulation, uint64_t until) {
  Engine *engine = simulation->engine;
  Time last = (Time)-ranks_least(simulation->options.ranks, -engine->methods->last_activity(engine));
  uint64_t end = band_cycle(first_band(simulation), last);
  simulation->cycle = end < until ? end : until;
  return end > until ? STOP_CYCLE_LIMIT : STOP_IDLE;
}

static bool is_interrupted(const Simulation *simulation) {
  const atomic_bool *interrupt = simulation->options.interrupt;
  return !ranks_least(simulation->options.ranks, !(interrupt && atomic_load(interrupt)));
}

static void show_progress(const Simulation *simulation, uint64_t since) {
  Bands bands = simulation->engine->bands;
  Time start = band_time(bands.items[0], since);
  uint64_t active = 0;
  VEC_EACH (band, bands)
    for (uint32_t tile = (*band)->first_tile; tile < (*band)->end_tile; tile++)
      active += band_core(*band, tile) && band_core(*band, tile)->free_at > start;
  simulation->options.progress(simulation->options.context, simulation->cycle, active);
}

// Skips the cycles before `next`, in which nothing happens.
static void prepare_window(Simulation *simulation, uint64_t next) {
  Engine *engine = simulation->engine;
  simulation->cycle = next;
  Time now = now_of(simulation);
  if (now / WINDOWS_IN_AN_EPOCH >= window_length(simulation)) engine->methods->rebase(engine, now);
  history_note_window(&simulation->history, engine, now_of(simulation));
}

static Stop run_until(Simulation *simulation, uint64_t until) {
  // A run that goes back does not stop before it has caught up with what its caller has seen.
  uint64_t seen = simulation->cycle;
  if (until < seen) until = seen;
  for (;;) {
    uint64_t start = simulation->cycle, next = run_window(simulation, until);
    if (simulation->cycle == simulation->halt) return STOP_FAULT;
    if (next == NO_CYCLE_LIMIT) return come_to_rest(simulation, until);
    if (next >= until) {
      simulation->cycle = until;
      return STOP_CYCLE_LIMIT;
    }
    if (simulation->cycle >= seen && is_interrupted(simulation)) return STOP_INTERRUPT;
    if (simulation->options.progress) show_progress(simulation, start);
    prepare_window(simulation, next);
  }
}

Stop simulation_run(Simulation *simulation, uint64_t until) {
  simulation->stop = run_until(simulation, until);
  return simulation->stop;
}

// ---- Looking

uint64_t simulation_cycle(const Simulation *simulation) {
  return simulation->cycle;
}

void simulation_inspect(Simulation *simulation, Arena *arena, Outcome *outcome, Profile *profile) {
  survey(simulation->engine, now_of(simulation), arena, outcome, profile);
  outcome->stop = simulation->stop;
}

bool simulation_read(Simulation *simulation, uint32_t tile, uint16_t address, size_t count, uint16_t *words) {
  Band *band = bands_find(simulation->engine->bands, tile);
  Core *core = band ? band_core(band, tile) : NULL;
  if (core) memory_copy(band, core, address, count, now_of(simulation), words);
  return core != NULL;
}

bool simulation_write_core(Simulation *simulation, const char *path, const char *report) {
  return core_file_write(simulation->engine, now_of(simulation), path, report, simulation->diagnostics);
}

RunStats simulation_stats(const Simulation *simulation, Arena *arena) {
  const Engine *engine = simulation->engine;
  const Ranks *ranks = simulation->options.ranks;
  RunStats stats = {.engine = engine->methods->name,
                    .threads = engine->bands.count,
                    .ranks = ranks_count(ranks),
                    .restarts = simulation->restarts,
                    .repeated_cycles = simulation->repeated_cycles};
  if (engine->methods->count_shortcuts) engine->methods->count_shortcuts(engine, arena, &stats.shortcuts);
  VEC_EACH (shortcut, stats.shortcuts) shortcut->count = (uint64_t)ranks_sum(ranks, (int64_t)shortcut->count);
  return stats;
}
