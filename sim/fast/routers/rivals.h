// Which stages of a router can get in each other's way. Two are *rivals* if they can want one link for
// wavelets from different ports. A stage with none never waits for its turn, so it can run without looking at
// the others.
#pragma once

#include "fast/parts.h"

Rivals rivals_among(const Route *const routes[COLOR_COUNT]);
const Rivals *rivals_painted(const FastBand *fast, uint32_t tile);

// Both also make every stage that has rivals, since rivals look at one another. The first is for a new
// router, and the second follows a change to its routes.
void rivals_set_painted(FastBand *fast, Router *router);
void rivals_update(FastBand *fast, Router *router);
uint32_t rivals_of_any(const Router *router, uint32_t colors);
