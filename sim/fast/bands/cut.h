// How the fabric is shared among ranks and threads.
#pragma once

#include "engine.h"
#include "fast/parts.h"

// The threads that each rank should use.
size_t cut_choose_threads(const EngineSetup *setup);
// Cuts the fabric into `count` bands of about equal work. If it has fewer rows, the last bands are empty.
void cut_into_bands(FastLayout *cut, const Layout *layout, Arena *arena, size_t count);
// The cycles that pass, at least, before what another band does is felt in this one; or NEVER.
Time cut_lookahead(const FastBand *fast);
size_t cut_band_of(const FastLayout *cut, uint32_t tile);
