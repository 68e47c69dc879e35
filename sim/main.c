// simfabric: runs an image, writes its core file, and says how the run ended.
#include "base/file.h"
#include "base/program.h"
#include "job/job.h"
#include "job/signals.h"

static int run(Job *job) {
  // A live machine's host pauses it and asks for its files, so a signal only ends it.
  if (!terms_get(&job->terms, "live"))
    job->options.interrupt = catch_interrupts(ranks_allow_threads(job->options.ranks));
  return job_run(job);
}

int main(int argc, char **argv) {
  program_start();
  Job job = {.diagnostics = diagnostics_open(SIMFABRIC.name)};
  int status = EXIT_FAILED;
  if (terms_parse(&job.terms, &job.arena, &job.diagnostics, &SIMFABRIC, argc, argv, &status)) {
    status = EXIT_FAILED;
    if (terms_get(&job.terms, "alone") || ranks_open(&job.options.ranks, &job.arena, &job.diagnostics)) {
      // The ranks go on only if all of them can.
      status = (int)-ranks_least(job.options.ranks, -job_prepare(&job));
      if (status == EXIT_OK) status = run(&job);
      if (!stdout_finish(&job.diagnostics)) status = EXIT_FAILED;
      ranks_close(job.options.ranks);
    }
  }
  port_files_close(&job.files);
  checkpoint_close(&job.start);
  arena_free(&job.arena);
  return status;
}
