// The checksum of image files. It is part of the file format (docs/image-format.md), so it never changes.
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { CHECKSUM_LANES = 8, CHECKSUM_ROUND_BYTES = 8 * CHECKSUM_LANES };

// A zeroed Checksum has seen no bytes.
typedef struct Checksum {
  uint64_t lanes[CHECKSUM_LANES];
  uint64_t length;
  uint8_t pending[CHECKSUM_ROUND_BYTES]; // the start of a round that is not yet whole
} Checksum;

void checksum_add(Checksum *checksum, const void *bytes, size_t length);
uint64_t checksum_value(const Checksum *checksum);
uint64_t checksum_of(const void *bytes, size_t length);
