// Numbers as short text, which page/unpack.js reads.
#pragma once

#include "base/text.h"

#include <jansson.h>

// Five bits to a base64 digit, the lowest first. A digit's sixth bit says that more follow.
void pack_number(Text *text, uint64_t number);

// A plane has a number below 2^48 for each tile. It is packed as numbers `4 * n + step`. Step 0 gives one
// tile, which differs from the last by n (zigzag coded). Steps 1, 2 and 3 copy n tiles from two tiles, one
// row and two rows before, so that a plane costs as its variety does, not as its area.
json_t *pack_plane(const uint64_t *values, size_t count, size_t width);

// Plain base64 of little-endian words.
json_t *pack_words(const uint16_t *words, size_t count);
