// For the first part of a flex file. A scanner that reads a string fails only for lack of memory, and flex's
// own answer to that is to exit.
#pragma once

#include "base/arena.h"

// Flex still defines its own function. Naming it keeps the compiler from warning that it is unused.
#define YY_FATAL_ERROR(message) ((void)yy_fatal_error, out_of_memory(0))
