// Checks a job's outputs before the run, since a mistyped folder should not come to light only after it.
#include "base/file.h"
#include "job/job.h"

// Whether the term names a file that is written when the run stops.
static bool is_output(const Term *term) {
  return string_equal(term->key, "core") || string_equal(term->key, "trace") ||
         string_equal(term->key, "checkpoint") || (string_equal(term->key, "profile") && *term->value);
}

static bool is_checkpoint(const Term *term) {
  return string_equal(term->key, "checkpoint") || string_equal(term->key, "resume");
}

// A checkpoint may replace only a checkpoint, and be replaced only by one.
static bool spares_checkpoints(Job *job) {
  VEC_EACH (saved, job->terms.given)
    VEC_EACH (other, job->terms.given) {
      if (!is_checkpoint(saved) || is_checkpoint(other)) continue;
      if (!is_output(other) && !string_equal(other->key, "elf")) continue;
      if (!output_is_same(saved->value, other->value)) continue;
      say_error(&job->diagnostics, CODE_BAD_TERM, (Location){0},
                "`%s=%s` and `%s=%s` are one file, so one would be lost; name another file", saved->key,
                saved->value, other->key, other->value);
      return false;
    }
  return true;
}

int job_check_outputs(Job *job) {
  if (!spares_checkpoints(job)) return EXIT_USAGE;
  VEC_EACH (term, job->terms.given)
    if (is_output(term) && !output_check(&job->diagnostics, term->value)) return EXIT_FAILED;
  return !job->writes_stats || output_check(&job->diagnostics, STATS_PATH) ? EXIT_OK : EXIT_FAILED;
}
