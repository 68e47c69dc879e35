// How a run stands at one cycle.
#pragma once

#include "engine.h"

// Fills in all of the outcome but its `stop` and its `ports`, and the profile if the observer asks for one,
// as for a run that ends at `now`. Every rank calls it, and the first gets the whole.
void survey(Engine *engine, Time now, Arena *arena, Outcome *outcome, Profile *profile);
