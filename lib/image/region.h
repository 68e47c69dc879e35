// The tiles and symbols of an image's regions, and the map that lists them.
#pragma once

#include "base/text.h"
#include "image/image.h"

// Each tile's patch or NO_INDEX, at y * width + x.
int32_t *image_patch_grid(const Image *image, Arena *arena);
uint64_t region_tile_count(const Image *image, uint32_t region);

typedef VEC(const Symbol *) SymbolList;

// The exported symbols that have one shape in all of the region's kernels, as its first tile has them.
SymbolList region_symbols(const Image *image, Arena *arena, uint32_t region);

// A region with what its patches say about it.
typedef struct ImageRegion {
  const char *name;
  uint32_t index;
  uint64_t tile_count;
  VEC(const Patch *) patches;  // the one with the first tile comes first
  VEC(const Kernel *) kernels; // each once, the first tile's first
} ImageRegion;

// All of the regions, by index, in one pass over the patches.
ImageRegion *image_regions(const Image *image, Arena *arena);
// As region_symbols, but with no pass over the patches.
SymbolList region_exports(const ImageRegion *region, Arena *arena);

// Appends the map file's text.
void map_format(const Image *image, Text *text);
