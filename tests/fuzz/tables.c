// Reads an image from its tables alone.
#include "tables.h"

#include "image/check.h"
#include "image/tables.h"

const uint8_t *parse_tables(Image *image, Arena *arena, Diagnostics *diagnostics, const uint8_t *bytes,
                            size_t length) {
  *image = (Image){0};
  Coder coder = {.arena = arena, .next = bytes, .end = bytes + length};
  for (int i = 0; i < IMAGE_TABLE_COUNT && !coder.failed; i++) image_tables[i].fields(&coder, image);
  bool ok = !coder.failed && !image_check(image, arena);
  VEC_EACH (blob, image->blobs) {
    ok = ok && blob->count <= MAX_WORDS;
    if (ok) blob->words = ARENA_ARRAY(arena, uint16_t, blob->count);
  }
  if (!ok) say_file_error(diagnostics, CODE_CORRUPT_FILE, "fuzz.img", "bad tables");
  return ok ? coder.next : NULL;
}
