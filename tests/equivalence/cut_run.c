// Runs an image in pieces through the simulator's library, and ends with the log, the core file and the
// profile that simfabric would give. check_engines.py compares those with a whole run's.
//
// Each `leg=WAY:CYCLE` runs up to that cycle, and then looks at the machine and saves it. WAY says how the
// leg comes by the machine that the last one left:
//
//   reference, fast, threads   a new simulation on that engine restores the snapshot
//   on                         the same simulation goes on
//   back                       the same one first runs to the end, and then restores the snapshot
//
// A run on the reference engine, never restored, keeps pace. At each cut its snapshot must have the same
// bytes.
#include "base/file.h"
#include "base/program.h"
#include "cut_host.h"
#include "observe/journal.h"
#include "observe/profile.h"
#include "observe/stats.h"
#include "report/report.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

// A sanitizer pays for all of a buffer, used or not, at each snapshot.
enum { HISTORY_BYTES = 16 << 20 };

static const TermSpec TERMS[] = {
    {.key = "elf", .value = "FILE", .help = "the image", .required = true},
    {.key = "core", .value = "FILE", .help = "the core file", .required = true},
    {.key = "leg", .value = "WAY:CYCLE", .help = "the next piece", .required = true, .repeatable = true},
    {.key = "profile", .value = "FILE", .help = "the profile"},
    {.key = "feed", .value = "PORT:FILE", .help = "see cut_host.h", .repeatable = true},
    {.key = "drain", .value = "PORT:FILE", .help = "likewise", .repeatable = true},
    {.key = "wire", .value = "PORT:PORT:CYCLES", .help = "likewise", .repeatable = true},
    {.key = "pauses", .help = "likewise"},
    {.key = "window", .value = "N", .help = "as for simfabric"},
    {.key = "history_windows", .value = "N", .help = "how often the fast engine saves the machine"},
    {.key = "json", .value = "1", .help = "write the last simulation's stats to sim_stats.json"},
    {0}};
static const ToolSpec TOOL = {"cut_run", "run an image in pieces", "", "", TERMS};

typedef struct Cutter {
  Arena arena;
  Diagnostics diagnostics;
  Terms terms;
  Image image;
  RunOptions options;
  Journal journal;
  CutHost host;
  VEC(const char *) legs;
  Simulation *simulation, *pacer;
  Snapshot snapshot;
  Outcome outcome;
  Profile profile;
} Cutter;

// Every rank gets the first one's bytes.
static Snapshot save(Cutter *cutter, Simulation *simulation, const Ranks *ranks) {
  char *bytes = NULL;
  size_t length = 0;
  FILE *stream = open_memstream(&bytes, &length);
  simulation_snapshot(simulation, ranks_is_first(ranks) ? stream : NULL);
  fclose(stream);
  Parcel own = {arena_copy(&cutter->arena, bytes, length), length};
  free(bytes);
  Parcel first = ranks_gather(ranks, own, FOR_EVERY_RANK, &cutter->arena)[0];
  return (Snapshot){first.bytes, first.length};
}

static Simulation *open_lone_reference(Cutter *cutter) {
  RunOptions options = {.reference = true, .observer = {.profile = cutter->options.observer.profile}};
  return simulation_open(&cutter->image, &options, &cutter->diagnostics);
}

// The reference engine writes its records in one order, so the snapshot goes through that first.
static bool equals_the_pacers(Cutter *cutter, uint64_t cycle) {
  Snapshot want = save(cutter, cutter->pacer, NULL);
  Simulation *sorter = open_lone_reference(cutter);
  Snapshot got = simulation_restore(sorter, cutter->snapshot) ? save(cutter, sorter, NULL) : (Snapshot){0};
  simulation_close(sorter);
  if (got.bytes && got.length == want.length && memcmp(got.bytes, want.bytes, want.length) == 0) return true;
  fprintf(stderr, "the snapshot at cycle %" PRIu64 " is not the reference engine's\n", cycle);
  file_write(&cutter->diagnostics, "want.snapshot", want.bytes, want.length);
  file_write(&cutter->diagnostics, "got.snapshot", got.bytes, got.length);
  return false;
}

static uint64_t cycle_of(const Cutter *cutter, size_t leg) {
  return strtoull(strchr(cutter->legs.items[leg], ':') + 1, NULL, 10);
}

// What it prints on the way to the end is not part of the run.
static void run_aside(Cutter *cutter) {
  FILE *out = cutter->journal.out;
  journal_flush(&cutter->journal);
  cutter->journal.out = fopen("/dev/null", "w");
  simulation_run(cutter->simulation, cycle_of(cutter, cutter->legs.count - 1));
  journal_flush(&cutter->journal);
  fclose(cutter->journal.out);
  cutter->journal.out = out;
}

static bool take_over(Cutter *cutter, const char *way) {
  if (string_starts_with(way, "on:")) return true;
  if (string_starts_with(way, "back:")) {
    run_aside(cutter);
  } else {
    simulation_close(cutter->simulation);
    cutter->options.reference = string_starts_with(way, "reference:");
    cutter->options.threads = string_starts_with(way, "threads:") ? 2 : 1;
    cutter->simulation = simulation_open(&cutter->image, &cutter->options, &cutter->diagnostics);
  }
  return !cutter->snapshot.bytes || simulation_restore(cutter->simulation, cutter->snapshot);
}

static void make_leg(const Cutter *cutter, Simulation *simulation, size_t leg) {
  if (leg == 0) cut_host_start(&cutter->host, simulation);
  simulation_run(simulation, cycle_of(cutter, leg));
  if (leg + 1 < cutter->legs.count) cut_host_pause(&cutter->host, simulation, leg, cycle_of(cutter, leg + 1));
}

static bool run_leg(Cutter *cutter, size_t leg) {
  if (!take_over(cutter, cutter->legs.items[leg])) return false;
  make_leg(cutter, cutter->simulation, leg);
  make_leg(cutter, cutter->pacer, leg);
  simulation_inspect(cutter->simulation, &cutter->arena, &cutter->outcome, &cutter->profile);
  cutter->snapshot = save(cutter, cutter->simulation, cutter->options.ranks);
  return equals_the_pacers(cutter, cycle_of(cutter, leg));
}

static bool finish(Cutter *cutter) {
  RunStats stats = simulation_stats(cutter->simulation, &cutter->arena);
  const char *core = terms_get(&cutter->terms, "core"), *profile = terms_get(&cutter->terms, "profile");
  if (!ranks_is_first(cutter->options.ranks)) return simulation_write_core(cutter->simulation, core, "");
  Report report = report_new(&cutter->arena, &cutter->image, &cutter->outcome);
  bool ok = simulation_write_core(cutter->simulation, core, report_json(&report));
  ok &= cut_host_finish(&cutter->host, cutter->simulation);
  journal_flush(&cutter->journal);
  report_print(&report, &cutter->diagnostics, stdout, false);
  if (profile) {
    ProfileSums sums = profile_sum(&report.ending, &cutter->profile);
    ok &= profile_write(&sums, &cutter->diagnostics, profile);
  }
  if (terms_get(&cutter->terms, "json"))
    ok &= stats_write(&stats, &cutter->image, &cutter->outcome, 0, &cutter->diagnostics, "sim_stats.json");
  return ok && cutter->outcome.stop != STOP_FAULT;
}

static bool run_legs(Cutter *cutter) {
  int64_t window = 0, history_windows = 0;
  if (!terms_integer(&cutter->terms, &cutter->diagnostics, "window", 1, INT32_MAX, &window) ||
      !terms_integer(&cutter->terms, &cutter->diagnostics, "history_windows", 1, INT32_MAX,
                     &history_windows) ||
      !image_read(&cutter->image, &cutter->arena, &cutter->diagnostics, terms_get(&cutter->terms, "elf")))
    return false;
  cutter->options.window = (uint32_t)window;
  cutter->options.history_windows = (uint32_t)history_windows;
  cutter->options.keeps_threads = true;
  cutter->options.history_bytes = HISTORY_BYTES;
  cutter->options.observer.profile = terms_get(&cutter->terms, "profile") != NULL;
  journal_start(&cutter->journal, &cutter->options.observer, &cutter->arena, &cutter->image,
                ARENA_NEW(&cutter->arena, Watch), stdout);
  VEC_EACH (term, cutter->terms.given)
    if (string_equal(term->key, "leg")) VEC_PUSH(&cutter->arena, cutter->legs, term->value);
  cutter->host = (CutHost){&cutter->arena, &cutter->diagnostics, &cutter->image,
                           .pauses = terms_get(&cutter->terms, "pauses") ? cutter->legs.count - 1 : 0};
  if (!cut_host_read(&cutter->host, &cutter->terms)) return false;
  cutter->pacer = open_lone_reference(cutter);
  for (size_t leg = 0; leg < cutter->legs.count; leg++)
    if (!run_leg(cutter, leg)) return false;
  return finish(cutter);
}

int main(int argc, char **argv) {
  program_start();
  Cutter cutter = {.diagnostics = diagnostics_open(TOOL.name)};
  int status = EXIT_FAILED;
  if (terms_parse(&cutter.terms, &cutter.arena, &cutter.diagnostics, &TOOL, argc, argv, &status) &&
      ranks_open(&cutter.options.ranks, &cutter.arena, &cutter.diagnostics)) {
    status = run_legs(&cutter) ? EXIT_OK : EXIT_FAILED;
    simulation_close(cutter.simulation);
    simulation_close(cutter.pacer);
    ranks_close(cutter.options.ranks);
  }
  image_close(&cutter.image);
  arena_free(&cutter.arena);
  return status;
}
