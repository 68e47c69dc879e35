// Listing text to an image.
#pragma once

#include "image/image.h"

// The words of the blobs that a listing marks `external`, one blob after another.
typedef struct ExternalWords {
  const char *path; // NULL if none were given
  const uint16_t *words;
  size_t count;
} ExternalWords;

// False after an error.
bool assemble(Image *image, Arena *arena, Diagnostics *diagnostics, const Source *source,
              ExternalWords external);
