// A temporary file of words, so that what the host has fed can be read again without being held in memory.
#pragma once

#include "base/diagnostics.h"

// Start from `(Spool){.diagnostics = diagnostics}`. The file is made at the first write.
typedef struct Spool {
  Diagnostics *diagnostics;
  FILE *file;
  uint64_t words;
  bool failed; // which it has said, once; reads then give zeros
} Spool;

// Returns where they start, in words.
uint64_t spool_append(Spool *spool, const uint16_t *words, size_t count);
void spool_read(Spool *spool, uint64_t at, uint16_t *words, size_t count);
// The words before `at` will not be read again, so the disk can have their room back.
void spool_release(const Spool *spool, uint64_t at);
void spool_close(Spool *spool);
