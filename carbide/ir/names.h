// Telling apart things of one name, in the listing and in dumps.
#pragma once

#include "base/table.h"

typedef struct UniqueNames {
  Arena *arena;
  Table taken; // each with the last number that was tried after it
} UniqueNames;

// `wanted`, or else the first of `wanted.2`, `wanted.3`, ... that is free.
const char *unique_name(UniqueNames *names, const char *wanted);
