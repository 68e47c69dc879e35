// What a fuzz target gives, and what it gets.
#pragma once

#include "base/diagnostics.h"

// Returns whether the input was accepted, which it must be exactly if no error was reported. The arena is
// freed afterwards, and the messages are formatted and thrown away.
bool fuzz_one(Arena *arena, Diagnostics *diagnostics, const uint8_t *bytes, size_t length);
// True if the program might include a file from outside the folders that it is given. It is then not run.
bool fuzz_reaches_outside(const Source *source);
// Ends the process unless the promise holds.
void fuzz_require(bool holds, const char *promise);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);
