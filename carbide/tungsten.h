// Tungsten's front end, for a program that links it, such as a language server.
#pragma once

#include "front/unit.h"

// Parses, checks and lowers the kernel at `path`, and says each mistake to `diagnostics`. It makes no code,
// so it does not find that a kernel is too large for a PE. False after an error.
//
// The kernel and its imports come from `options->sources`. The call keeps nothing, so a diagnostic and the
// sources that it points into last only while the sink has it. The sink may run on another thread, while the
// caller waits.
bool tungsten_check(Diagnostics *diagnostics, const CompileOptions *options, const char *path);
