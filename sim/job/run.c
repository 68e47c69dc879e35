// Opens the machine, runs it, and saves what it has come to.
#include "job/job.h"
#include "job/signals.h"

// All that the job does between windows, on every rank. False stops the run.
static bool tend(void *context, Simulation *simulation) {
  (void)context;
  (void)simulation;
  return true;
}

// Leaves the machine at power-on or at its checkpoint, ready to run.
static bool open_machine(Job *job) {
  job->options.interrupt = &interrupted;
  job->options.tend = tend;
  job->options.tend_context = job;
  job->simulation = simulation_open(job->image, &job->options, &job->diagnostics);
  if (!job->simulation) return false;
  return !job->start.snapshot.bytes || simulation_restore(job->simulation, job->start.snapshot);
}

// All that moves simulated time. False after an error; the machine is saved and reported all the same.
static bool drive(Job *job) {
  simulation_run(job->simulation, job->cycle_limit);
  return true;
}

// The core file is written before the log, so that a reader who closes the log early does not lose it.
static bool finish(Job *job) {
  bool first = ranks_is_first(job->options.ranks);
  double seconds = progress_end(&job->progress);
  const char *checkpoint = terms_get(&job->terms, "checkpoint"), *core = terms_get(&job->terms, "core");
  bool passes = !checkpoint || checkpoint_write(job->simulation, job->image, job->options.ranks,
                                                &job->diagnostics, checkpoint);
  Outcome outcome;
  simulation_inspect(job->simulation, &job->arena, &outcome, &job->profile);
  RunStats stats = simulation_stats(job->simulation, &job->arena);
  Report report = first ? report_new(&job->arena, job->image, &outcome) : (Report){0};
  if (core) passes &= simulation_write_core(job->simulation, core, first ? report_json(&report) : "");
  if (first) passes &= job_tell(job, &report, &stats, seconds);
  return passes;
}

int job_run(Job *job) {
  progress_start(&job->progress, &job->options, job_sees_user(job) && job->diagnostics.sink != print_as_json);
  catch_interrupts();
  bool passes = open_machine(job);
  if (passes) {
    passes = drive(job);
    passes &= finish(job);
  }
  simulation_close(job->simulation);
  return passes ? EXIT_OK : EXIT_FAILED;
}
