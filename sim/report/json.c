// Pieces of the JSON files that a run writes.
#include "report/json.h"

#include <inttypes.h>

bool tile_run_extend(TileRun *run, uint32_t tile) {
  if (run->count == 1) run->step = tile - run->first;
  if (tile != run->first + run->count * run->step) return false;
  run->count++;
  return true;
}

const char *json_quoted(Arena *arena, const char *text) {
  Text quoted = {.arena = arena};
  text_add(&quoted, "\"");
  // Tabs and line ends are the only control characters that are printable.
  for (const char *c = diag_printable(arena, text); *c; c++) {
    if (*c == '\t' || *c == '\n')
      text_add(&quoted, *c == '\t' ? "\\t" : "\\n");
    else if (*c == '"' || *c == '\\')
      text_printf(&quoted, "\\%c", *c);
    else
      text_add_bytes(&quoted, c, 1);
  }
  text_add(&quoted, "\"");
  return text_string(&quoted);
}

const char *json_heading(Arena *arena, const char *format, const Image *image, uint64_t cycles) {
  return arena_printf(arena,
                      "\"format\":\"scheelite-%s\",\"version\":1,\"build\":\"%016" PRIx64
                      "\",\"width\":%u,\"height\":%u,\"cycles\":%" PRIu64,
                      format, image->build_id, image->width, image->height, cycles);
}
