// Listings. One that assembles must give an image that loads, and that comes back from its own text.
#include "../asm/round_trip.h"
#include "assemble.h"
#include "fuzz.h"
#include "image/check.h"

bool fuzz_one(Arena *arena, Diagnostics *diagnostics, const uint8_t *bytes, size_t length) {
  const Source *source = source_from_bytes(arena, diagnostics, "fuzz.s", bytes, length);
  Image image;
  if (!source || !assemble(&image, arena, diagnostics, source, (ExternalWords){0})) return false;
  fuzz_require(image_check(&image, arena) == NULL, "what assembles would load");
  fuzz_require(survives_round_trip(&image), "an image's text assembles to the same bytes");
  return true;
}
