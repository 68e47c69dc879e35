// Reads a job's inputs, and refuses all that can be refused before the run.
#include "base/file.h"
#include "job/job.h"

#include <unistd.h>

// A mistyped folder should not come to light only after a long run.
static bool can_create_outputs(Job *job) {
  VEC_EACH (term, job->terms.given) {
    bool is_output = string_equal(term->key, "core") || string_equal(term->key, "trace") ||
                     string_equal(term->key, "checkpoint") ||
                     (string_equal(term->key, "profile") && *term->value);
    if (!is_output || access(term->value, F_OK) == 0) continue;
    Output output;
    if (!output_open(&output, &job->diagnostics, term->value)) return false;
    output_abandon(&output);
  }
  return true;
}

static bool read_start(Job *job) {
  const char *resume = terms_get(&job->terms, "resume");
  job->path = resume ? resume : terms_get(&job->terms, "elf");
  job->image = &job->start.image;
  return resume ? checkpoint_read(&job->start, &job->arena, &job->diagnostics, job->path)
                : image_read(&job->start.image, &job->arena, &job->diagnostics, job->path);
}

int job_prepare(Job *job) {
  if (!job_read_options(job)) return EXIT_USAGE;
  if (!read_start(job)) return EXIT_FAILED;
  if (!trace_choose(&job->trace, &job->arena, &job->diagnostics, &job->terms, job->image)) return EXIT_USAGE;
  if (!watch_from_terms(&job->watch, &job->arena, &job->diagnostics, &job->terms, job->image, job->path))
    return EXIT_FAILED;
  job->options.observer.watched = job->watch.symbols;
  return !ranks_is_first(job->options.ranks) || can_create_outputs(job) ? EXIT_OK : EXIT_FAILED;
}
