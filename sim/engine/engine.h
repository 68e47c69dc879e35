// The two engines. Each takes a band as far as it can, short of the band's limit, and returns the first cycle
// at which the band has something more to do if no mail comes, or NEVER.
#pragma once

#include "band.h"

// Every tile, every cycle, from the band's floor. It is the definition of timing, and takes a lone band.
Time reference_advance(Band *band);

// Runs each core and router until it needs a fact that it lacks.
Time ahead_advance(Band *band);
void ahead_run_core(Band *band, Core *core);
void ahead_run_stage(Band *band, Actor *actor);
void ahead_run_junction(Band *band, Actor *actor);
