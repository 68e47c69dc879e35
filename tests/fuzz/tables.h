// An image's tables, one after another and with no file around them. A mutation can then change their
// lengths.
#pragma once

#include "image/image.h"

// Larger data is as valid, and only slower.
enum { MAX_WORDS = 1 << 16 };

// Returns where the tables end, or NULL after an error. The blobs are all zeros.
const uint8_t *parse_tables(Image *image, Arena *arena, Diagnostics *diagnostics, const uint8_t *bytes,
                            size_t length);
