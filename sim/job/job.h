// A *job* is one call of simfabric. It has three steps, each in a file of this folder: prepare.c reads the
// terms and the inputs and refuses what it can before any time is spent, run.c runs the machine and saves it,
// and tell.c writes the log and what was observed. Among ranks, every rank takes the first two steps.
#pragma once

#include "checkpoint/checkpoint.h"
#include "host/files.h"
#include "host/live.h"
#include "observe/journal.h"
#include "observe/profile.h"
#include "observe/progress.h"
#include "observe/stats.h"
#include "observe/trace.h"
#include "report/report.h"

typedef struct Saving {
  const char *path;  // of `checkpoint=`, or NULL
  double every, due; // in seconds; `every` is 0 for only when the run stops
  bool holds_this_run, has_failed;
} Saving;

typedef struct Job {
  Arena arena;
  Diagnostics diagnostics;
  Terms terms;
  const char *path; // of `elf=` or `resume=`
  Checkpoint start; // from `elf=`, it has an image and no snapshot
  const Image *image;
  RunOptions options;
  uint64_t cycle_limit;
  Saving saving;
  PortFiles files;
  Watch watch;
  Journal journal;
  Profile profile;
  TraceChoice trace;
  int64_t writes_stats;
  ProgressLine progress;
  LiveLink host; // of `live=` or `replay=`
  Simulation *simulation;
} Job;

extern const ToolSpec SIMFABRIC;

// Reads the terms that need no image. False after a usage error.
bool job_read_options(Job *job);
// These return an exit status.
int job_prepare(Job *job);
int job_check_outputs(Job *job);
int job_run(Job *job);
// Two parts of job_run. The first leaves the machine at power-on or at its checkpoint, ready to run. The
// second does what a live host asks, or once asked.
bool job_open_machine(Job *job);
bool job_serve_host(Job *job, const char *path, bool is_replay);
// Every rank calls these. The second is false if any of the job's checkpoints could not be written.
void job_save_if_due(Job *job);
bool job_save_at_stop(Job *job);
// For the first rank. True if the run passes and all that was asked for is written.
bool job_tell(Job *job, const Report *report, const RunStats *stats, double seconds);

// `mpirun` gives each rank a terminal even when its own output goes to a file.
static inline bool job_sees_user(const Job *job) {
  return !job->options.ranks;
}
