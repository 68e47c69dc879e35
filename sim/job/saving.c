// When a job writes its checkpoint.
#include "job/job.h"
#include "seconds.h"

// No run goes on from a fault, and a checkpoint from shortly before one is the quickest way to study it.
static void save(Job *job) {
  Saving *saving = &job->saving;
  if (simulation_stop(job->simulation) == STOP_FAULT &&
      !ranks_least(job->options.ranks, !saving->holds_this_run))
    return;
  bool written =
      port_files_keep_parts(&job->files) &&
      checkpoint_write(job->simulation, job->image, job->options.ranks, &job->diagnostics, saving->path);
  saving->has_failed |= !written;
  saving->holds_this_run |= written;
  // Counted from the end of the write, so that the run gets on however long that takes.
  saving->due = seconds_now() + saving->every;
}

// A failure does not stop the run: the disk may have room again when it ends.
void job_save_if_due(Job *job) {
  const Saving *saving = &job->saving;
  if (saving->every > 0 && !ranks_least(job->options.ranks, seconds_now() < saving->due)) save(job);
}

bool job_save_at_stop(Job *job) {
  if (job->saving.path) save(job);
  return !job->saving.has_failed;
}
