// Gets and sets a symbol's words on all the tiles of a region. An image does not store each tile's memory.
// That is its kernel's first contents with *blobs* laid over them in order, where a blob holds one symbol's
// words for a whole region. So setting a symbol only replaces its blob, and puts the new one last.
//
// Getting one is harder, because symbols may *alias*: `address` can put `x` and `y` on the same words, and
// differently in each kernel of a region. A later blob of `y` then changes part of `x`. We start from the
// kernels' words and lay on each blob where it overlaps. In the usual case the symbol's own blob is the
// answer, with no copy.
#include "image/contents.h"

#include <string.h>

// The words that one symbol shares with another in one kernel, counted from the start of each.
typedef struct Overlap {
  size_t from, to, count;
} Overlap;

typedef struct Gatherer {
  const Image *image;
  Arena *arena;
  const MapEntry *entry;
  size_t tile_words;
  uint32_t *tile_kernels;
  uint16_t *words;
} Gatherer;

static Overlap overlap_of(size_t from_address, size_t from_words, const Symbol *to) {
  size_t from_end = from_address + from_words, to_end = to->address + symbol_words(to);
  size_t start = from_address > to->address ? from_address : to->address,
         end = from_end < to_end ? from_end : to_end;
  return start < end ? (Overlap){start - from_address, start - to->address, end - start} : (Overlap){0};
}

static void copy_overlap(uint16_t *to, const uint16_t *from, Overlap overlap) {
  if (overlap.count > 0) memcpy(to + overlap.to, from + overlap.from, overlap.count * sizeof *to);
}

static bool is_blob_of(const Blob *blob, const MapEntry *entry) {
  return blob->region == entry->region->index && string_equal(blob->symbol, entry->symbol->name);
}

static void start_gathering(Gatherer *gatherer) {
  const Image *image = gatherer->image;
  const ImageRegion *region = gatherer->entry->region;
  gatherer->words = ARENA_ARRAY(gatherer->arena, uint16_t, gatherer->tile_words * region->tile_count);
  uint32_t *next = gatherer->tile_kernels = ARENA_ARRAY(gatherer->arena, uint32_t, region->tile_count);
  const int32_t *grid = image_patch_grid(image, gatherer->arena);
  for (size_t i = 0; i < (size_t)image->width * image->height; i++)
    if (grid[i] != NO_INDEX && image->patches.items[grid[i]].region == (int32_t)region->index)
      *next++ = (uint32_t)image->patches.items[grid[i]].kernel;
}

static void lay_kernels(Gatherer *gatherer) {
  const Image *image = gatherer->image;
  start_gathering(gatherer);
  const uint16_t **first_tiles = ARENA_ARRAY(gatherer->arena, const uint16_t *, image->kernels.count);
  for (uint64_t tile = 0; tile < gatherer->entry->region->tile_count; tile++) {
    uint16_t *words = gatherer->words + tile * gatherer->tile_words;
    uint32_t index = gatherer->tile_kernels[tile];
    if (first_tiles[index]) {
      memcpy(words, first_tiles[index], gatherer->tile_words * sizeof *words);
      continue;
    }
    const Kernel *kernel = &image->kernels.items[index];
    const Symbol *symbol = kernel_symbol(kernel, gatherer->entry->symbol->name);
    copy_overlap(words, kernel->data.items, overlap_of(0, kernel->data.count, symbol));
    copy_overlap(words, kernel->code.items,
                 overlap_of(kernel_code_address(kernel), kernel->code.count, symbol));
    VEC_EACH (preset, kernel->presets)
      copy_overlap(words, &preset->value, overlap_of(preset->address, 1, symbol));
    first_tiles[index] = words;
  }
}

// By kernel index; NULL if the blob touches the symbol on no tile.
static const Overlap *blob_overlaps(const Gatherer *gatherer, const Blob *blob) {
  const ImageRegion *region = gatherer->entry->region;
  Overlap *overlaps = NULL;
  if (blob->region != region->index) return NULL;
  VEC_EACH (kernel, region->kernels) {
    const Symbol *from = kernel_symbol(*kernel, blob->symbol);
    Overlap overlap =
        overlap_of(from->address, symbol_words(from), kernel_symbol(*kernel, gatherer->entry->symbol->name));
    if (overlap.count == 0) continue;
    if (!overlaps) overlaps = ARENA_ARRAY(gatherer->arena, Overlap, gatherer->image->kernels.count);
    overlaps[*kernel - gatherer->image->kernels.items] = overlap;
  }
  return overlaps;
}

static void lay_blob(Gatherer *gatherer, const Blob *blob) {
  const Overlap *overlaps = blob_overlaps(gatherer, blob);
  uint64_t tiles = gatherer->entry->region->tile_count, stride = blob->uniform ? 0 : blob->count / tiles;
  for (uint64_t tile = 0; tile < tiles && overlaps; tile++)
    copy_overlap(gatherer->words + tile * gatherer->tile_words, blob->words + tile * stride,
                 overlaps[gatherer->tile_kernels[tile]]);
}

const uint16_t *contents_get(const Image *image, Arena *arena, const MapEntry *entry) {
  Gatherer gatherer = {image, arena, entry, .tile_words = symbol_words(entry->symbol)};
  // The symbol's own last blob hides all that lies under it.
  const Blob *own = NULL;
  bool covered = false;
  VEC_EACH (blob, image->blobs)
    if (is_blob_of(blob, entry)) own = blob;
  VEC_EACH (blob, image->blobs) covered = covered || (own && blob > own && blob_overlaps(&gatherer, blob));
  if (own && !own->uniform && !covered) return own->words;
  lay_kernels(&gatherer);
  VEC_EACH (blob, image->blobs)
    if (!own || blob >= own) lay_blob(&gatherer, blob);
  return gatherer.words;
}

void contents_set(Image *image, Arena *arena, const MapEntry *entry, const uint16_t *words, bool uniform) {
  size_t kept = 0;
  for (size_t i = 0; i < image->blobs.count; i++)
    if (!is_blob_of(&image->blobs.items[i], entry)) image->blobs.items[kept++] = image->blobs.items[i];
  image->blobs.count = kept;
  uint64_t count = symbol_words(entry->symbol) * (uniform ? 1 : entry->region->tile_count);
  VEC_PUSH(arena, image->blobs, (Blob){entry->region->index, entry->symbol->name, uniform, words, count});
}
