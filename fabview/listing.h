// A kernel's listing, and the line of it that holds each instruction.
#pragma once

#include "image/image.h"

typedef struct KernelListing {
  const char *text;
  uint32_t *lines; // for each of Kernel.notes: its line from 1, or 0 for an `exit` that asm added
} KernelListing;

// The listing that the image carries or, failing that, the kernel's code disassembled.
KernelListing listing_of(const Image *image, size_t kernel, Arena *arena);
