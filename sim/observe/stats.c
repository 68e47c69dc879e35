// Writes a run's stats.
#include "observe/stats.h"

#include "base/file.h"
#include "report/report.h"

bool stats_write(const RunStats *stats, const Image *image, const Outcome *outcome, double seconds,
                 Diagnostics *diagnostics, const char *path) {
  Output output;
  if (!output_open(&output, diagnostics, path)) return false;
  JsonWriter json = {.out = output.stream};
  json_begin_object(&json, NULL);
  json_put_heading(&json, "stats", image, outcome->cycles);
  json_put_string(&json, "stop", stop_name(outcome->stop));
  json_put_real(&json, "seconds", seconds);
  json_put_string(&json, "engine", stats->engine);
  json_put_unsigned(&json, "threads", stats->threads);
  json_put_unsigned(&json, "dropped_threads", stats->dropped_threads);
  json_put_unsigned(&json, "ranks", stats->ranks);
  json_put_unsigned(&json, "restarts", stats->restarts);
  json_put_unsigned(&json, "repeated_cycles", stats->repeated_cycles);
  json_begin_object(&json, "shortcuts");
  VEC_EACH (shortcut, stats->shortcuts) json_put_unsigned(&json, shortcut->name, shortcut->count);
  json_end_object(&json);
  json_end_object(&json);
  return output_commit(&output, diagnostics);
}
