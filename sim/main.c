// simfabric: runs an image, writes its core file, and says how the run ended.
#include "base/file.h"
#include "base/program.h"
#include "observe/journal.h"
#include "observe/profile.h"
#include "observe/progress.h"
#include "observe/stats.h"
#include "observe/trace.h"
#include "report/report.h"

#include <signal.h>
#include <string.h>
#include <unistd.h>

enum { MAX_THREADS = 1 << 20, MAX_WINDOW = 1 << 20, MAX_HISTORY_MB = 1 << 20 };

static const TermSpec TERMS[] = {
    {.key = "elf", .value = "FILE", .help = "the image to run", .required = true},
    {.key = "core", .value = "FILE", .help = "where to write the image as the run leaves it"},
    {.key = "cycles", .value = "N", .help = "stop after this many cycles; without it there is no limit"},
    {.key = "strict", .help = "also fail at the cycle limit, an orphan, a stuck PE or an overrun array"},
    {.key = "threads", .value = "N", .help = "the most host threads to use"},
    {.key = "engine", .value = "fast|reference", .help = "reference goes cycle by cycle, to the same end"},
    {.key = "window", .value = "N", .help = "the cycles that a tile may run ahead; it changes only speed"},
    {.key = "history", .value = "MB", .help = "the memory for a snapshot to go back to; by default 256"},
    {.key = "json", .value = "0|1", .help = "1 writes sim_stats.json"},
    {.key = "profile",
     .value = "FILE",
     .help = "write where the cycles go; alone, print the hottest lines and links",
     .repeatable = true,
     .may_be_bare = true},
    {.key = "watch", .value = "SYMBOL", .help = "log each write to a variable", .repeatable = true},
    {.key = "trace", .value = "FILE", .help = "write a trace that Perfetto opens"},
    {.key = "trace_tiles", .value = "X,Y[,W,H]", .help = "the tiles to trace; by default at most 1024"},
    {.key = "trace_from", .value = "N", .help = "the first cycle to trace"},
    {.key = "trace_to", .value = "N", .help = "the cycle before which the trace ends"},
    {.key = "trace_limit", .value = "MB", .help = "the size at which the trace stops; by default 32"},
    {0}};

static const ToolSpec TOOL = {
    "simfabric", "run an image on the simulated fabric",
    "Runs until nothing more can happen, or to the cycle limit, a fault or an interrupt. It then writes the "
    "core file, and lists any wavelets that are left over and any PEs that cannot go on.",
    "simfabric elf=bench.elf core=bench.elf-core cycles=100000 strict profile", TERMS};

typedef struct Job {
  Arena arena;
  Diagnostics diagnostics;
  Terms terms;
  Image image;
  RunOptions options;
  uint64_t cycle_limit;
  Watch watch;
  Profile profile;
  TraceChoice trace;
  int64_t writes_stats;
} Job;

// A signal handler can reach nothing but static data. A trace also stops itself, so it has its own flag.
static atomic_bool interrupted, trace_stopped;

static void on_interrupt(int number) {
  (void)number;
  interrupted = true;
  trace_stopped = true;
}

// The handler stays, since `timeout` and `make` can each deliver one interrupt twice.
static void catch_interrupts(void) {
  sigaction(SIGINT, &(struct sigaction){.sa_handler = on_interrupt, .sa_flags = SA_RESTART}, NULL);
}

static bool read_options(Job *job) {
  Diagnostics *diagnostics = &job->diagnostics;
  int64_t cycles = -1, threads = 0, window = 0, history = DEFAULT_HISTORY_MB;
  if (!terms_integer(&job->terms, diagnostics, "cycles", 0, INT64_MAX, &cycles) ||
      !terms_integer(&job->terms, diagnostics, "threads", 0, MAX_THREADS, &threads) ||
      !terms_integer(&job->terms, diagnostics, "window", 1, MAX_WINDOW, &window) ||
      !terms_integer(&job->terms, diagnostics, "history", 0, MAX_HISTORY_MB, &history) ||
      !terms_integer(&job->terms, diagnostics, "json", 0, 1, &job->writes_stats))
    return false;
  const char *engine = terms_get(&job->terms, "engine");
  job->options.reference = string_equal(engine, "reference");
  if (engine && !job->options.reference && !string_equal(engine, "fast")) {
    say_error(diagnostics, CODE_BAD_TERM, (Location){0}, "`engine=%s` should be `fast` or `reference`",
              engine);
    return false;
  }
  job->cycle_limit = cycles < 0 ? NO_CYCLE_LIMIT : (uint64_t)cycles;
  job->options.threads = (int)threads;
  job->options.window = (uint32_t)window;
  job->options.history_bytes = (size_t)history << 20;
  job->options.interrupt = &interrupted;
  job->options.observer.profile = terms_get(&job->terms, "profile") != NULL;
  return true;
}

// A mistyped folder should not come to light only after a long run.
static bool can_create_outputs(Job *job) {
  VEC_EACH (term, job->terms.given) {
    bool is_output = string_equal(term->key, "core") || string_equal(term->key, "trace") ||
                     (string_equal(term->key, "profile") && *term->value);
    if (!is_output || access(term->value, F_OK) == 0) continue;
    Output output;
    if (!output_open(&output, &job->diagnostics, term->value)) return false;
    output_abandon(&output);
  }
  return true;
}

static int prepare(Job *job) {
  const char *path = terms_get(&job->terms, "elf");
  if (!read_options(job)) return EXIT_USAGE;
  if (!image_read(&job->image, &job->arena, &job->diagnostics, path)) return EXIT_FAILED;
  if (!trace_choose(&job->trace, &job->arena, &job->diagnostics, &job->terms, &job->image)) return EXIT_USAGE;
  if (!watch_from_terms(&job->watch, &job->arena, &job->diagnostics, &job->terms, &job->image, path))
    return EXIT_FAILED;
  job->options.observer.watched = job->watch.symbols;
  return !ranks_is_first(job->options.ranks) || can_create_outputs(job) ? EXIT_OK : EXIT_FAILED;
}

static bool give_profile(Job *job, const Ending *ending) {
  ProfileSums sums = profile_sum(ending, &job->profile);
  bool written = true;
  VEC_EACH (term, job->terms.given) {
    if (!string_equal(term->key, "profile")) continue;
    if (*term->value)
      written &= profile_write(&sums, &job->diagnostics, term->value);
    else
      profile_print_hottest(&sums, stdout);
  }
  return written;
}

// `mpirun` gives each rank a terminal even when its own output goes to a file.
static bool sees_user(const Job *job) {
  return !job->options.ranks;
}

// True if the run passes and all that was asked for is written.
static bool tell(Job *job, const Report *report, const RunStats *stats, double seconds) {
  const Ending *ending = &report->ending;
  Stop stop = ending->outcome->stop;
  const char *trace = terms_get(&job->terms, "trace");
  journal_print(ending, &job->watch, stdout);
  report_print(report, &job->diagnostics, stdout, sees_user(job) && diag_has_color(stdout));
  bool passes = stop != STOP_FAULT && stop != STOP_INTERRUPT;
  if (terms_get(&job->terms, "strict")) passes &= !report->fails_strict;
  if (job->options.observer.profile) passes &= give_profile(job, ending);
  if (job->writes_stats)
    passes &= stats_write(stats, &job->image, ending->outcome, seconds, &job->diagnostics, "sim_stats.json");
  fflush(stdout);
  trace_stopped = false;
  if (trace) passes &= trace_write(ending, job->trace, &trace_stopped, &job->diagnostics, trace, stdout);
  return passes && !(trace && interrupted);
}

// The core file is written before the log, so that a reader who closes the log early does not lose it.
static int run_image(Job *job) {
  bool first = ranks_is_first(job->options.ranks);
  ProgressLine progress;
  progress_start(&progress, &job->options, sees_user(job) && job->diagnostics.sink != print_as_json);
  catch_interrupts();
  Simulation *simulation = simulation_open(&job->image, &job->options, &job->diagnostics);
  if (!simulation) return EXIT_FAILED;
  simulation_run(simulation, job->cycle_limit);
  Outcome outcome;
  simulation_inspect(simulation, &job->arena, &outcome, &job->profile);
  double seconds = progress_end(&progress);
  RunStats stats = simulation_stats(simulation, &job->arena);
  Report report = first ? report_new(&job->arena, &job->image, &outcome) : (Report){0};
  const char *core = terms_get(&job->terms, "core");
  bool passes = !core || simulation_write_core(simulation, core, first ? report_json(&report) : "");
  simulation_close(simulation);
  if (first) passes &= tell(job, &report, &stats, seconds);
  return passes ? EXIT_OK : EXIT_FAILED;
}

int main(int argc, char **argv) {
  program_start();
  Job job = {.diagnostics = diagnostics_open(TOOL.name)};
  int status = EXIT_FAILED;
  if (terms_parse(&job.terms, &job.arena, &job.diagnostics, &TOOL, argc, argv, &status)) {
    status = EXIT_FAILED;
    if (ranks_open(&job.options.ranks, &job.arena, &job.diagnostics)) {
      // The ranks go on only if all of them can.
      status = (int)-ranks_least(job.options.ranks, -prepare(&job));
      if (status == EXIT_OK) status = run_image(&job);
      if (!stdout_finish(&job.diagnostics)) status = EXIT_FAILED;
      ranks_close(job.options.ranks);
    }
  }
  image_close(&job.image);
  arena_free(&job.arena);
  return status;
}
