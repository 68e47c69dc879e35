// Giving out colors. A fresh one must avoid fixed ones that come later, so it gets its number last.
#pragma once

#include "context.h"

// Both return a handle, held by the call that is running.
int color_fresh(Paint *paint);
int color_fixed(Paint *paint, int64_t number);
// Holds all the colors of a bank, and returns the first.
int color_of_bank(Paint *paint, int64_t bank);
// Final once evaluation has ended.
int color_number(const Paint *paint, int handle);
