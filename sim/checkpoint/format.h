// The layout of a checkpoint file: a *header*, an image, a snapshot and a *trailer*, in that order.
//
// The header is the same in every version, and has a checksum of its own, so that any release can tell a
// newer file from a damaged one. The snapshot may be gigabytes, and goes out as it is made, so its length and
// its checksum are known only afterwards. They stand in the trailer. The writer thus never seeks, and a file
// that has lost its end is known by having no trailer.
#pragma once

#include "image/seal.h"

enum { CHECKPOINT_FORMAT_VERSION = 1 };

#define CHECKPOINT_END_MARK "the end\n"

typedef struct CheckpointHeader {
  char mark[sizeof CHECKPOINT_MARK - 1];
  uint64_t version;
  uint64_t checksum; // of the header up to this field
} CheckpointHeader;

typedef struct CheckpointTrailer {
  char mark[sizeof CHECKPOINT_END_MARK - 1];
  uint64_t image_length;
  uint64_t file_length;
  uint64_t checksum; // of the file up to this field
} CheckpointTrailer;
