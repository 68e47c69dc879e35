// Reads a job's inputs, and refuses all that can be refused before the run.
#include "base/file.h"
#include "job/job.h"

#include <jansson.h>

static void warn_if_cut_short(Job *job) {
  const char *text = image_attachment(job->image, "outcome");
  json_t *outcome = text ? json_loads(text, 0, NULL) : NULL;
  const char *stop = json_string_value(json_object_get(outcome, "stop"));
  if (string_equal(stop, stop_name(STOP_CYCLE_LIMIT)) || string_equal(stop, stop_name(STOP_INTERRUPT))) {
    Diagnostic warning =
        diagnostic_warning(CODE_CUT_SHORT, (Location){0},
                           "this is the core file of a run that was cut short, after %" JSON_INTEGER_FORMAT
                           " cycles; `main` starts again on the memory that it left",
                           json_integer_value(json_object_get(outcome, "cycles")));
    warning.path = job->path;
    diagnostic_note(&warning, (Location){0},
                    "to go on with a run, give it `checkpoint=FILE`, and give the next one `resume=FILE`");
    say_diagnostic(&job->diagnostics, &warning);
  }
  json_decref(outcome);
}

static void warn_if_profile_is_late(Job *job) {
  if (!job->options.observer.profile || snapshot_has_profile(job->start.snapshot)) return;
  Diagnostic warning =
      diagnostic_warning(CODE_NO_EARLIER_PROFILE, (Location){0},
                         "this checkpoint holds no profile, so the cycles before it count as idle");
  warning.path = job->path;
  diagnostic_note(&warning, (Location){0},
                  "for a profile of the whole run, give `profile` to each of its pieces");
  say_diagnostic(&job->diagnostics, &warning);
}

static bool read_start(Job *job) {
  const char *resume = terms_get(&job->terms, "resume");
  job->path = resume ? resume : terms_get(&job->terms, "elf");
  job->image = &job->start.image;
  job->saving.holds_this_run = resume && job->saving.path && file_is_same(resume, job->saving.path);
  return resume ? checkpoint_read(&job->start, &job->arena, &job->diagnostics, job->path)
                : image_read(&job->start.image, &job->arena, &job->diagnostics, job->path);
}

int job_prepare(Job *job) {
  if (!job_read_options(job)) return EXIT_USAGE;
  if (!read_start(job)) return EXIT_FAILED;
  if (!trace_choose(&job->trace, &job->arena, &job->diagnostics, &job->terms, job->image)) return EXIT_USAGE;
  int status =
      watch_from_terms(&job->watch, &job->arena, &job->diagnostics, &job->terms, job->image, job->path);
  if (status != EXIT_OK) return status;
  journal_start(&job->journal, &job->options.observer, &job->arena, job->image, &job->watch, stdout);
  job->journal.progress = &job->progress;
  bool is_first = ranks_is_first(job->options.ranks);
  if (is_first && job->start.snapshot.bytes) warn_if_profile_is_late(job);
  if (is_first && !job->start.snapshot.bytes) warn_if_cut_short(job);
  status = is_first ? job_check_outputs(job) : EXIT_OK;
  job->files = (PortFiles){&job->arena, &job->diagnostics, job->image, .ranks = job->options.ranks};
  return status == EXIT_OK ? port_files_prepare(&job->files, &job->terms) : status;
}
