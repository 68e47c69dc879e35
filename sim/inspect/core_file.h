// The core file: the image, with each exported variable as the run left it.
#pragma once

#include "engine.h"

// Every rank calls it, and the first writes.
bool core_file_write(const Engine *engine, Time now, const char *path, const char *report,
                     Diagnostics *diagnostics);
