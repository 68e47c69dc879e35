// The compiler as a whole: one source to a listing, or to the list of its handlers.
#pragma once

#include "base/text.h"
#include "front/unit.h"

typedef struct Outputs {
  Text listing, handlers, dump; // `handlers` only under `collect`, and `listing` only without it
} Outputs;

// False after an error. A dump of a pass before the error is still there.
bool compile(Arena *arena, Diagnostics *diagnostics, const CompileOptions *options, const Source *source,
             Outputs *outputs);
