// Draws the progress line.
#include "observe/progress.h"

#include "base/text.h"
#include "seconds.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static const double QUIET_SECONDS = 1, SECONDS_BETWEEN = 0.25;
static const char WIPE[] = "\r\033[K";

static void draw(void *context, uint64_t cycle, uint64_t active_cores) {
  ProgressLine *line = context;
  double now = seconds_now();
  if (now - line->quiet_since < QUIET_SECONDS || now - line->shown_at < SECONDS_BETWEEN) return;
  // A run may go back to a snapshot.
  uint64_t gained = cycle >= line->shown_cycle ? cycle - line->shown_cycle : 0;
  fprintf(stderr, "%scycle %" PRIu64 ", %.0f cycles a second, %" PRIu64 " active PE%s", WIPE, cycle,
          (double)gained / (now - line->shown_at), active_cores, active_cores == 1 ? "" : "s");
  *line = (ProgressLine){line->started, now, cycle, true, line->quiet_since};
}

void progress_start(ProgressLine *line, RunOptions *options, bool wanted) {
  double now = seconds_now();
  *line = (ProgressLine){.started = now, .shown_at = now, .quiet_since = now};
  if (!wanted || !isatty(STDERR_FILENO) || string_equal(getenv("TERM"), "dumb")) return;
  options->progress = draw;
  options->context = line;
}

void progress_make_way(ProgressLine *line, FILE *out) {
  struct stat status;
  if (fstat(fileno(out), &status) == 0 && S_ISREG(status.st_mode)) return;
  if (line->shown) fputs(WIPE, stderr);
  line->shown = false;
  line->quiet_since = seconds_now();
}

double progress_end(ProgressLine *line) {
  if (line->shown) fputs(WIPE, stderr);
  return seconds_now() - line->started;
}
