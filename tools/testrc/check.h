// The two things that testrc does, in the current folder or, where that has no test.rc, in those below it.
#pragma once

#include "job.h"

// Both return false if anything failed.
bool check_rows(const RowsJob *job);
bool clean_rows(const RowsJob *job);
// Prints the value that the first chosen row gives a variable, or if `name` is empty, the names of its
// variables.
bool show_row(const RowsJob *job, const char *name);
