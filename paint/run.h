// All of Paint, from a source to its outputs.
#pragma once

#include "context.h"

// False after an error.
bool paint_run(Paint *paint);
