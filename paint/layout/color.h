// Giving out colors. A fresh one must avoid fixed ones that come later, so it gets its number last.
#pragma once

#include "context.h"

// These return a handle, held by the call that is running.
int color_fresh(Paint *paint);
// A fresh one for the first call with a name, which is from paint_name, and the same one ever after.
int color_named(Paint *paint, const char *name);
int color_fixed(Paint *paint, int64_t number);
// Holds all the colors of a bank, and returns the first.
int color_of_bank(Paint *paint, int64_t bank);
// Final once evaluation has ended.
int color_number(const Paint *paint, int handle);
