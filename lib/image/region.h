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

// Appends the map file's text.
void map_format(const Image *image, Text *text);
