// The round trip through text, for tests and fuzzers.
#pragma once

#include "image/image.h"

// NULL after an error, which goes to stderr.
const Image *assemble_text(Arena *arena, const char *text);
const char *disassemble_to_text(Arena *arena, const Image *image);
// True if the image's text assembles to the same bytes. If not, the text goes to stderr.
bool survives_round_trip(const Image *image);
