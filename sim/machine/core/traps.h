// The machine's side of ../../traps.h.
#pragma once

#include "machine/core/core.h"

// In these two, `traps` may be NULL.
bool traps_follow(const Traps *traps, uint32_t tile);
bool traps_lie_at(const Traps *traps, const Program *program, const Op *op);
// Has `make` make the step, and calls the band's traps before and after it.
void traps_around(const Step *step, void (*make)(const Step *step));
