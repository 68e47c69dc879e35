// All of Paint, from a source to its outputs.
#pragma once

#include "context.h"

// False after an error, or if `paint->stop_signal` says that a signal came while tools were running.
bool paint_run(Paint *paint, const char *path);
