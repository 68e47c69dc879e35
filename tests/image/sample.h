// Images for tests, made without the compiler so that every address in them is known.
#pragma once

#include "image/image.h"

enum { SAMPLE_GRID, SAMPLE_ELL, SAMPLE_COMB, SAMPLE_ONE };

// Has something in every table. Its regions, by their first letters, with the second kernel in capitals:
//
//     e e . . . . .
//     e g g G . . .
//     . g g G . . .
//     c . c . . c o
Image sample_image(Arena *arena);
// One region `grid` on the whole fabric, a patch for each tile, with `sp u[n=count]`.
Image sample_fabric(Arena *arena, uint16_t width, uint16_t height, uint32_t count);
