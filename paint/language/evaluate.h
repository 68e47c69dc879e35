// Runs a Paint program.
#pragma once

#include "layout/region.h"

// Gives the layout of `paint->source`, with its transports routed and its corner at (0, 0). It runs no tool
// and reads only included files, so it is also the entry point for fuzzing. False after an error.
bool paint_evaluate(Paint *paint, Region *layout);
