// Maps of one image, which has regions of both kinds: a grid, and scattered tiles.
#include "image/map.h"
#include "../asm/round_trip.h"
#include "base/file.h"
#include "fuzz.h"

static const Image *mapped_image(Diagnostics *diagnostics) {
  static Arena arena;
  static const Image *image;
  if (image) return image;
  size_t length;
  const char *text = file_read(&arena, diagnostics, PROJECT_FOLDER "/tests/asm/listings/fabric.s", &length);
  image = text ? assemble_text(&arena, text) : NULL;
  fuzz_require(image != NULL, "the fabric's listing assembles");
  return image;
}

bool fuzz_one(Arena *arena, Diagnostics *diagnostics, const uint8_t *bytes, size_t length) {
  const Source *source = source_from_bytes(arena, diagnostics, "fuzz.map", bytes, length);
  Map map;
  if (!source || !map_parse(&map, arena, diagnostics, source, mapped_image(diagnostics), "fuzz.img"))
    return false;
  return map_find(&map, arena, diagnostics, "fuzz.map", length % 2 ? "grid.u" : "steps") != NULL;
}
