// Starts a simulation, and puts it back: to a snapshot that its caller gives, or to its own recent one.
#include "base/cgroup.h"
#include "simulation/state.h"
#include "snapshot/snapshot.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

static void open_engine(Simulation *simulation, bool is_reference) {
  const RunOptions *options = &simulation->options;
  if (simulation->engine) simulation->engine->methods->close(simulation->engine);
  arena_free(&simulation->engine_arena);
  EngineSetup setup = {&simulation->layout, &options->observer, options->ranks, options->threads};
  simulation->engine =
      (is_reference ? reference_engine_open : fast_engine_open)(&simulation->engine_arena, setup);
  // Each rank's recent snapshot has only the tiles that it had before.
  if (options->ranks) history_forget(&simulation->history);
  simulation->history.capacity = simulation->engine->may_spoil ? options->history_bytes : 0;
  simulation->history.every = options->history_windows;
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
  simulation->cycle = simulation->assumed = restored.cycle;
  simulation->played = simulation->history.played;
  simulation->stop = restored.stop;
  if (restored.stop == STOP_FAULT) simulation->halt = restored.cycle;
  history_schedule(&simulation->history, started);
  return restored.problem;
}

// For a snapshot that the simulation made itself, or has loaded before. No machine is left to go on with if
// that fails.
static void load_again(Simulation *simulation) {
  const char *problem = load(simulation);
  if (!problem) return;
  say_error(simulation->diagnostics, CODE_INTERNAL_ERROR, (Location){0},
            "internal error: the run cannot go back to its own snapshot: %s", problem);
  abort();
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

// `script` is NULL for one of its own. It is still to be loaded.
static Simulation *create(const Image *image, const RunOptions *options, Diagnostics *diagnostics,
                          Script *script) {
  Arena arena = {0};
  Simulation *simulation = ARENA_NEW(&arena, Simulation);
  *simulation =
      (Simulation){.arena = arena, .diagnostics = diagnostics, .options = *options, .halt = NO_CYCLE_LIMIT};
  script_init(&simulation->own_script, diagnostics);
  simulation->script = script ? script : &simulation->own_script;
  simulation->layout = layout_new(image, &simulation->script->edge, &simulation->arena);
  const Observer *observer = &options->observer;
  open_engine(simulation, options->reference || observer->watched || observer->sanitize);
  if (fits_host(simulation)) return simulation;
  simulation_close(simulation);
  return NULL;
}

Simulation *simulation_open(const Image *image, const RunOptions *options, Diagnostics *diagnostics) {
  Simulation *simulation = create(image, options, diagnostics, NULL);
  if (simulation) load(simulation);
  return simulation;
}

Simulation *simulation_open_repeat(const Simulation *original, const RunOptions *options) {
  Simulation *simulation = create(original->layout.image, options, original->diagnostics, original->script);
  if (!simulation) return NULL;
  // Nobody takes its drains' words, so they all count as seen.
  VEC_EACH (open, original->script->edge.ports)
    harvest_open_port(&simulation->harvest, (PortEnd){.port = (*open)->port, .words = UINT64_MAX});
  simulation->origin = original->origin;
  load_again(simulation);
  simulation->furthest = simulation->cycle;
  harvest_ports(&simulation->harvest, simulation->engine, now_of(simulation));
  return simulation;
}

void simulation_close(Simulation *simulation) {
  if (!simulation) return;
  simulation->engine->methods->close(simulation->engine);
  history_forget(&simulation->history);
  script_clear(&simulation->own_script);
  harvest_clear(&simulation->harvest);
  arena_free(&simulation->engine_arena);
  arena_free(&simulation->arena);
}

static const char *begin_at(Simulation *simulation, Snapshot origin) {
  history_forget(&simulation->history);
  script_clear(simulation->script);
  harvest_clear(&simulation->harvest);
  simulation->origin = origin;
  simulation->halt = NO_CYCLE_LIMIT;
  simulation->has_run = simulation->is_at_rest = false;
  const char *problem =
      origin.bytes ? snapshot_read_host(&simulation->layout, origin, simulation->script, &simulation->harvest)
                   : NULL;
  if (!ranks_least(simulation->options.ranks, !problem))
    return problem ? problem : "another rank cannot use it";
  VEC_EACH (feed, simulation->script->feeds) feed->is_inherited = true;
  problem = load(simulation);
  simulation->furthest = simulation->cycle;
  if (!problem) harvest_ports(&simulation->harvest, simulation->engine, now_of(simulation));
  return problem;
}

bool simulation_restore(Simulation *simulation, Snapshot snapshot) {
  const char *problem = begin_at(simulation, snapshot.bytes ? snapshot : (Snapshot){"", 0});
  if (!problem) return true;
  say_error(simulation->diagnostics, CODE_CORRUPT_FILE, (Location){0}, "bad snapshot: %s", problem);
  begin_at(simulation, (Snapshot){0});
  return false;
}

void simulation_go_back(Simulation *simulation, Standing standing) {
  uint64_t reached = simulation->cycle;
  if (standing == STANDING_DEFEATED) open_engine(simulation, true);
  load_again(simulation);
  simulation->restarts++;
  simulation->repeated_cycles += reached - simulation->cycle;
}

void simulation_load_again(Simulation *simulation, bool needs_engine) {
  if (needs_engine) open_engine(simulation, simulation->options.reference);
  load_again(simulation);
}

void simulation_drop_threads(Simulation *simulation) {
  simulation->dropped_threads = simulation->engine->bands.count - 1;
  simulation->options.threads = 1;
  simulation_load_again(simulation, true);
}
