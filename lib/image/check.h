// What every image in a file obeys, so that its users need check no index, address or size.
#pragma once

#include "image/image.h"

// Each returns NULL, or the first part that is out of range. Neither looks at a blob's words.
const char *image_check(const Image *image, Arena *arena);
const char *kernel_check(const Kernel *kernel, Arena *arena);
