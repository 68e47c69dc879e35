// Images, and what the tools go on to do with one that has loaded. An input is a whole file, whose checksums
// are first made good, or only its tables, which lets a mutation change their lengths.
#include "disassemble.h"
#include "fuzz.h"
#include "image/check.h"
#include "image/contents.h"
#include "image/seal.h"
#include "image/tables.h"

#include <string.h>

// Larger data is as valid, and only slower.
enum { MAX_WORDS = 1 << 16 };

static bool parse_file(Image *image, Arena *arena, Diagnostics *diagnostics, const uint8_t *bytes,
                       size_t length) {
  void *sealed = arena_copy(arena, bytes, length);
  seal_update(sealed, length);
  return image_parse(image, arena, diagnostics, "fuzz.img", sealed, length);
}

static bool parse_tables(Image *image, Arena *arena, Diagnostics *diagnostics, const uint8_t *bytes,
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
  return ok;
}

bool fuzz_one(Arena *arena, Diagnostics *diagnostics, const uint8_t *bytes, size_t length) {
  bool whole = length < SELFMAG || memcmp(bytes, ELFMAG, SELFMAG) == 0;
  Image image;
  if (!(whole ? parse_file : parse_tables)(&image, arena, diagnostics, bytes, length)) return false;
  disassemble(&image, diagnostics->out, NULL);
  Text text = {.arena = arena};
  map_format(&image, &text);
  Map map = map_of_image(&image, arena);
  VEC_EACH (entry, map)
    if (entry->symbol && symbol_words(entry->symbol) * entry->region->tile_count <= MAX_WORDS)
      contents_get(&image, arena, entry);
  return true;
}
