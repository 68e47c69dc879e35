// The key `values`: the words of each region's variables. A wafer has gigabytes of them, so the variables
// share what room the page has left, and a large one keeps only its first words on each tile.
#include "image/contents.h"
#include "pack.h"
#include "view.h"

#include <stdlib.h>
#include <string.h>

enum { PAGE_BYTES = 19 * 1000 * 1000, VALUES_BYTES = 8 * 1000 * 1000, MAX_TILE_WORDS = 512 };

static uint64_t entry_words(const MapEntry *entry) {
  return entry->symbol ? symbol_words(entry->symbol) * entry->region->tile_count : 0;
}

static int smaller_first(const void *a, const void *b) {
  const MapEntry *first = a, *second = b;
  if (entry_words(first) != entry_words(second)) return entry_words(first) < entry_words(second) ? -1 : 1;
  return strcmp(first->name, second->name);
}

static bool starts_alike(const uint16_t *words, size_t tiles, size_t stride, size_t count) {
  for (size_t tile = 1; tile < tiles; tile++)
    if (memcmp(words, words + tile * stride, count * sizeof *words) != 0) return false;
  return true;
}

// Takes at most `share` words of the `*room` that is left, or the first element of each tile if there is
// room.
static json_t *variable_of(const Image *image, const MapEntry *entry, size_t share, size_t *room) {
  Arena scratch = {0};
  const uint16_t *words = contents_get(image, &scratch, entry);
  size_t stride = symbol_words(entry->symbol), element = (size_t)type_words(entry->symbol->type);
  size_t count = stride < MAX_TILE_WORDS ? stride : MAX_TILE_WORDS;
  size_t tiles =
      starts_alike(words, entry->region->tile_count, stride, count) ? 1 : entry->region->tile_count;
  if (count > share / tiles) count = share / tiles / element * element;
  if (count == 0 && element * tiles <= *room) count = element;
  *room -= count * tiles;

  uint16_t *kept = ARENA_ARRAY(&scratch, uint16_t, count * tiles);
  for (size_t tile = 0; tile < tiles; tile++)
    memcpy(kept + tile * count, words + tile * stride, count * sizeof *kept);
  json_t *json =
      json_pack("{si so ss sI sb so}", "region", (int)entry->region->index, "name",
                string_of(entry->symbol->name), "type", type_name(entry->symbol->type), "tileWords",
                (json_int_t)count, "uniform", tiles == 1, "words", pack_words(kept, count * tiles));
  arena_free(&scratch);
  return json;
}

void add_values(View *view) {
  size_t used = json_dumpb(view->data, NULL, 0, JSON_COMPACT);
  size_t bytes = used < PAGE_BYTES ? PAGE_BYTES - used : 0;
  size_t room = (bytes < VALUES_BYTES ? bytes : VALUES_BYTES) * 6 / 16; // base64 has six bits to a byte
  Map map = map_of_image(view->image, view->arena);
  if (map.count) qsort(map.items, map.count, sizeof *map.items, smaller_first);
  json_t *values = json_array();
  for (size_t i = 0; i < map.count; i++)
    if (entry_words(&map.items[i]))
      json_array_append_new(values, variable_of(view->image, &map.items[i], room / (map.count - i), &room));
  json_object_set_new(view->data, "values", values);
}
