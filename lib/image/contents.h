// A symbol's words on all the tiles of its region, laid out as in a blob.
#pragma once

#include "image/map.h"

// The kernels' data and presets, under the blobs in order. The result may point into the image's file.
const uint16_t *contents_get(const Image *image, Arena *arena, const MapEntry *entry);
// Keeps the pointer. `uniform` says that `words` are one tile's, for all.
void contents_set(Image *image, Arena *arena, const MapEntry *entry, const uint16_t *words, bool uniform);
