// The terms of simfabric.
#include "job/job.h"

#include <math.h>
#include <stdlib.h>

enum { MAX_THREADS = 1 << 20, MAX_WINDOW = 1 << 20, MAX_HISTORY_MB = 1 << 20 };

static const TermSpec TERMS[] = {
    {.key = "elf", .value = "FILE", .help = "the image to run", .required = true, .unless = "resume"},
    {.key = "resume", .value = "FILE", .help = "go on from a checkpoint, in place of elf="},
    {.key = "core", .value = "FILE", .help = "where to write the image as the run leaves it"},
    {.key = "checkpoint", .value = "FILE", .help = "where to save the machine when the run stops"},
    {.key = "checkpoint_every", .value = "SECONDS", .help = "also save it that often while it runs"},
    {.key = "feed",
     .value = "PORT:FILE[:TYPE]",
     .help = "send a file's words in at a port, such as L0/2",
     .repeatable = true},
    {.key = "drain",
     .value = "PORT:FILE[:TYPE]",
     .help = "write the words that leave at a port",
     .repeatable = true},
    {.key = "wire",
     .value = "PORT:PORT[:CYCLES]",
     .help = "lead one port to another; R/3:L/5 joins every row",
     .repeatable = true},
    {.key = "live", .value = "SOCKET", .help = "for Python: do only what the host at that socket asks"},
    {.key = "replay", .value = "FILE", .help = "for Python: do again what a live host did, and then end"},
    {.key = "cycles", .value = "N", .help = "stop after this many cycles; without it there is no limit"},
    {.key = "strict", .help = "also fail at the cycle limit, an orphan, a stuck PE, an overrun or a finding"},
    {.key = "sanitize", .help = "find bad indexes, unset locals, races, and where a NaN or infinity is made"},
    {.key = "threads", .value = "N", .help = "the most host threads to use"},
    {.key = "keep_threads", .help = "do not go down to one thread when the threads make the run slower"},
    {.key = "alone", .help = "inside an MPI job, run without the other ranks"},
    {.key = "engine", .value = "fast|reference", .help = "reference goes cycle by cycle, to the same end"},
    {.key = "window", .value = "N", .help = "the cycles that a tile may run ahead; it changes only speed"},
    {.key = "history", .value = "MB", .help = "the memory for a snapshot to go back to; by default 512"},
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

const ToolSpec SIMFABRIC = {
    "simfabric", "run an image on the simulated fabric",
    "Runs until nothing more can happen, or to the cycle limit, a fault or an interrupt (SIGINT, SIGTERM or "
    "SIGHUP). It then writes the "
    "core file, and lists any wavelets that are left over and any PEs that cannot go on.",
    "simfabric elf=bench.elf core=bench.elf-core cycles=100000 strict profile", TERMS};

static bool read_saving(Job *job) {
  Saving *saving = &job->saving;
  const char *every = terms_get(&job->terms, "checkpoint_every");
  saving->path = terms_get(&job->terms, "checkpoint");
  if (!every) return true;
  char *end = NULL;
  saving->every = strtod(every, &end);
  if (*end || !isfinite(saving->every) || saving->every <= 0)
    say_error(&job->diagnostics, CODE_BAD_TERM, (Location){0},
              "`checkpoint_every=%s`: expected a number of seconds above 0, such as 600 or 0.5", every);
  else if (!saving->path)
    say_error(&job->diagnostics, CODE_MISSING_TERM, (Location){0},
              "`checkpoint_every=` needs `checkpoint=FILE`");
  else
    return true;
  return false;
}

bool job_read_options(Job *job) {
  Diagnostics *diagnostics = &job->diagnostics;
  int64_t cycles = -1, threads = 0, window = 0, history = DEFAULT_HISTORY_MB;
  if (!terms_integer(&job->terms, diagnostics, "cycles", 0, INT64_MAX, &cycles) ||
      !terms_integer(&job->terms, diagnostics, "threads", 0, MAX_THREADS, &threads) ||
      !terms_integer(&job->terms, diagnostics, "window", 1, MAX_WINDOW, &window) ||
      !terms_integer(&job->terms, diagnostics, "history", 0, MAX_HISTORY_MB, &history) ||
      !terms_integer(&job->terms, diagnostics, "json", 0, 1, &job->writes_stats) || !read_saving(job))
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
  job->options.keeps_threads = terms_get(&job->terms, "keep_threads") != NULL;
  job->options.window = (uint32_t)window;
  job->options.history_bytes = (size_t)history << 20;
  job->options.observer.profile = terms_get(&job->terms, "profile") != NULL;
  job->options.observer.sanitize = terms_get(&job->terms, "sanitize") != NULL;
  return true;
}
