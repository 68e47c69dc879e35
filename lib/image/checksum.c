// A checksum that runs at the speed of memory: eight independent lanes, with one multiply for each 8 bytes.
#include "image/checksum.h"

#include <string.h>

// A multiple of any host's page size.
enum { WINDOW_BYTES = 4 << 20 };

// One to one in either argument, so a change within one 8-byte word always changes the checksum.
static inline uint64_t mix(uint64_t state, uint64_t word) {
  uint64_t product = (state + word + 1) * 0x9e3779b97f4a7c15U;
  return product << 29 | product >> 35;
}

static void add_rounds(Checksum *checksum, const uint8_t *bytes, size_t rounds) {
  uint64_t lanes[CHECKSUM_LANES];
  memcpy(lanes, checksum->lanes, sizeof lanes);
  for (; rounds > 0; rounds--) {
#pragma GCC unroll 8
    for (int lane = 0; lane < CHECKSUM_LANES; lane++) {
      uint64_t word;
      memcpy(&word, bytes, sizeof word);
      bytes += sizeof word;
      lanes[lane] = mix(lanes[lane], word);
    }
  }
  memcpy(checksum->lanes, lanes, sizeof lanes);
}

void checksum_add(Checksum *checksum, const void *bytes, size_t length) {
  const uint8_t *next = bytes;
  while (length > 0) {
    size_t held = checksum->length % CHECKSUM_ROUND_BYTES, taken;
    if (held == 0 && length >= CHECKSUM_ROUND_BYTES) {
      taken = length - length % CHECKSUM_ROUND_BYTES;
      add_rounds(checksum, next, taken / CHECKSUM_ROUND_BYTES);
    } else {
      taken = length < CHECKSUM_ROUND_BYTES - held ? length : CHECKSUM_ROUND_BYTES - held;
      memcpy(checksum->pending + held, next, taken);
      if (held + taken == CHECKSUM_ROUND_BYTES) add_rounds(checksum, checksum->pending, 1);
    }
    checksum->length += taken;
    next += taken;
    length -= taken;
  }
}

uint64_t checksum_value(const Checksum *checksum) {
  static const uint8_t zeros[CHECKSUM_ROUND_BYTES];
  Checksum padded = *checksum;
  checksum_add(&padded, zeros, CHECKSUM_ROUND_BYTES - checksum->length % CHECKSUM_ROUND_BYTES);
  uint64_t value = checksum->length;
  for (int lane = 0; lane < CHECKSUM_LANES; lane++) value = mix(value, padded.lanes[lane]);
  return value;
}

uint64_t checksum_of(const void *bytes, size_t length) {
  Checksum checksum = {0};
  checksum_add(&checksum, bytes, length);
  return checksum_value(&checksum);
}

uint64_t checksum_of_mapped(const Mapping *file, size_t offset, size_t end) {
  Checksum checksum = {0};
  while (offset < end) {
    size_t window = offset - offset % WINDOW_BYTES, window_end = window + WINDOW_BYTES;
    size_t stop = end < window_end ? end : window_end;
    checksum_add(&checksum, file->bytes + offset, stop - offset);
    if (stop == window_end) mapping_release(file, window, WINDOW_BYTES);
    offset = stop;
  }
  return checksum_value(&checksum);
}
