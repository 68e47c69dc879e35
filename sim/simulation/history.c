// When to take a snapshot, and where it goes.
#include "simulation/history.h"

#include "snapshot/snapshot.h"

#include <stdlib.h>

static const double RUN_OVER_SNAPSHOT = 100, LEAST_SECONDS_BETWEEN = 1, LOSS_OVER_SNAPSHOT = 4;

void history_schedule(History *history, double started) {
  double now = seconds_now(), pause = RUN_OVER_SNAPSHOT * (now - started);
  history->due = now + (pause > LEAST_SECONDS_BETWEEN ? pause : LEAST_SECONDS_BETWEEN);
  history->cost = now - started;
  history->windows = 0;
}

void history_hurry(History *history, double since) {
  double due = since + LOSS_OVER_SNAPSHOT * history->cost;
  if (due < history->due) history->due = due;
}

void history_forget(History *history) {
  free(history->buffer);
  history->buffer = NULL;
  history->recent = (Snapshot){0};
  history->played = 0;
}

// The host gives the buffer its pages only as they are written. Returns the snapshot's length, or 0 if it
// does not fit.
static size_t take_snapshot(char *buffer, size_t room, Engine *engine, Time now, PortEnds ports) {
  FILE *out = buffer ? fmemopen(buffer, room, "w") : NULL;
  snapshot_write(engine, now, STOP_CYCLE_LIMIT, &(HostSide){.ports = ports}, SCOPE_OWN_TILES, out);
  if (!out) return 0;
  size_t length = fflush(out) == 0 && !ferror(out) ? (size_t)ftell(out) : room;
  fclose(out);
  return length < room ? length : 0;
}

bool history_note_window(History *history, Engine *engine, Time now, PortEnds ports, size_t played) {
  const Ranks *ranks = engine->setup.ranks;
  if (history->capacity == 0) return false;
  double started = seconds_now();
  if (!ranks_least(ranks, history->every ? ++history->windows >= history->every : started >= history->due))
    return false;
  bool may_fit =
      layout_bytes(engine->setup.layout, engine->first_tile, engine->end_tile) < history->capacity / 2;
  char *buffer = may_fit ? malloc(history->capacity / 2) : NULL;
  size_t length = take_snapshot(buffer, history->capacity / 2, engine, now, ports);
  if (!ranks_least(ranks, length > 0)) {
    free(buffer);
    history->capacity = 0;
    return false;
  }
  free(history->buffer);
  history->buffer = buffer;
  history->recent = (Snapshot){buffer, length};
  history->played = played;
  history_schedule(history, started);
  return true;
}
