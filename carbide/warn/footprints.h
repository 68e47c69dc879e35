// Whether two accesses to one variable are sure to have a word in common.
#pragma once

#include "warn/accesses.h"

// An access, as one of the threads that hold it makes it.
typedef struct ThreadAccess {
  const Access *access;
  const AccessThread *thread;
} ThreadAccess;

bool surely_overlap(Tracker *tracker, ThreadAccess a, ThreadAccess b);
