// An image as listing text that assembles to the same bytes.
#pragma once

#include "image/image.h"

// Returns the length of the text. With `external`, the blobs' words go there instead, as they are.
uint64_t disassemble(const Image *image, FILE *out, FILE *external);
