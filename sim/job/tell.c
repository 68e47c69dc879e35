// Writes a run's log, and the profile, the stats and the trace that were asked for.
#include "base/file.h"
#include "job/job.h"
#include "observe/stats.h"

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

bool job_tell(Job *job, const Report *report, const RunStats *stats, double seconds) {
  const Ending *ending = &report->ending;
  Stop stop = ending->outcome->stop;
  const char *trace = terms_get(&job->terms, "trace");
  report_print(report, &job->diagnostics, stdout, job_sees_user(job) && diag_has_color(stdout));
  bool passes = stop != STOP_FAULT && stop != STOP_INTERRUPT;
  if (terms_get(&job->terms, "strict")) passes &= !report->fails_strict;
  if (job->options.observer.profile) passes &= give_profile(job, ending);
  if (job->writes_stats)
    passes &= stats_write(stats, job->image, ending->outcome, seconds, &job->diagnostics, STATS_PATH);
  passes &= stdout_finish(&job->diagnostics);
  if (trace)
    passes &= trace_write(job->simulation, ending, job->trace, job->options.interrupt, &job->diagnostics,
                          trace, stdout);
  return passes && !(trace && *job->options.interrupt);
}
