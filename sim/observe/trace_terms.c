// Reads the terms that choose a trace's tiles, cycles and size.
#include "observe/trace.h"

#include "base/text.h"

#include <string.h>

enum { DEFAULT_MEGABYTES = 32, MAX_MEGABYTES = 1 << 20, MEGABYTE = 1000000 };

static bool choose_tiles(TraceChoice *choice, Arena *arena, Diagnostics *diagnostics, const char *text,
                         const Image *image) {
  int64_t numbers[] = {0, 0, 1, 1};
  size_t count = 0;
  bool valid = true;
  for (char *rest = arena_strdup(arena, text); rest && valid; count++)
    valid = count < COUNT_OF(numbers) && string_to_integer(strsep(&rest, ","), &numbers[count]) &&
            numbers[count] >= (count >= 2) && numbers[count] <= UINT16_MAX;
  if (!valid || count % 2) {
    say_error(diagnostics, CODE_BAD_TERM, (Location){0}, "`trace_tiles=%s` should be X,Y or X,Y,WIDTH,HEIGHT",
              text);
    return false;
  }
  choice->x = numbers[0] - image->left;
  choice->y = numbers[1] - image->bottom;
  choice->width = numbers[2];
  choice->height = numbers[3];
  if (image_tile_at(image, numbers[0], numbers[1]) != NO_INDEX &&
      image_tile_at(image, numbers[0] + numbers[2] - 1, numbers[1] + numbers[3] - 1) != NO_INDEX)
    return true;
  say_error(diagnostics, CODE_BAD_TERM, (Location){0}, "`trace_tiles=%s` goes past the fabric, which is %s",
            text, image_extent_text(arena, image));
  return false;
}

bool trace_choose(TraceChoice *choice, Arena *arena, Diagnostics *diagnostics, const Terms *terms,
                  const Image *image) {
  VEC_EACH (term, terms->given)
    if (string_starts_with(term->key, "trace_") && !terms_get(terms, "trace")) {
      say_error(diagnostics, CODE_MISSING_TERM, (Location){0}, "`%s=` needs `trace=FILE`", term->key);
      return false;
    }
  int64_t from = 0, to = INT64_MAX, megabytes = DEFAULT_MEGABYTES;
  if (!terms_integer(terms, diagnostics, "trace_from", 0, INT64_MAX - 1, &from) ||
      !terms_integer(terms, diagnostics, "trace_to", from + 1, INT64_MAX, &to) ||
      !terms_integer(terms, diagnostics, "trace_limit", 1, MAX_MEGABYTES, &megabytes))
    return false;
  *choice = (TraceChoice){.from = from, .to = to, .byte_limit = megabytes * MEGABYTE};
  const char *tiles = terms_get(terms, "trace_tiles");
  return !tiles || choose_tiles(choice, arena, diagnostics, tiles, image);
}
