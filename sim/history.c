// When to take a snapshot, and where it goes.
#include "history.h"

#include "snapshot/snapshot.h"

#include <stdlib.h>

static const double RUN_OVER_SNAPSHOT = 100, LEAST_SECONDS_BETWEEN = 0.25;

void history_schedule(History *history, double started) {
  double now = seconds_now(), pause = RUN_OVER_SNAPSHOT * (now - started);
  history->due = now + (pause > LEAST_SECONDS_BETWEEN ? pause : LEAST_SECONDS_BETWEEN);
  history->windows = 0;
}

void history_forget(History *history) {
  free(history->buffer);
  history->buffer = NULL;
  history->recent = (Snapshot){0};
}

// The host gives the buffer its pages only as they are written. False if the snapshot does not fit.
static bool take_snapshot(History *history, Engine *engine, Time now) {
  if (!history->buffer) history->buffer = malloc(history->capacity);
  FILE *out = history->buffer ? fmemopen(history->buffer, history->capacity, "w") : NULL;
  snapshot_write(engine, now, SCOPE_OWN_TILES, STOP_CYCLE_LIMIT, out);
  if (!out) return false;
  bool fits = fflush(out) == 0 && !ferror(out) && (size_t)ftell(out) < history->capacity;
  history->recent = (Snapshot){history->buffer, (size_t)ftell(out)};
  fclose(out);
  return fits;
}

void history_note_window(History *history, Engine *engine, Time now) {
  const Ranks *ranks = engine->setup.ranks;
  if (history->capacity == 0) return;
  double started = seconds_now();
  if (!ranks_least(ranks, history->every ? ++history->windows >= history->every : started >= history->due))
    return;
  if (!ranks_least(ranks, take_snapshot(history, engine, now))) {
    history_forget(history);
    history->capacity = 0;
  }
  history_schedule(history, started);
}
