// The largest element and the sum of an array on each tile, for an array that is too large for the page.
#pragma once

#include "image/kernel.h"

#include <jansson.h>

// `words` has the symbol's on so many tiles. Each of the keys `largest` and `sum` that fits in `*bytes` takes
// its size from that. Its value is a plane of one row, of the first `bits` bits of doubles.
json_t *summaries_of(const Symbol *symbol, const uint16_t *words, size_t tiles, size_t *bytes);
