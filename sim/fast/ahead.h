// Running a band's actors ahead of one another.
#pragma once

#include "fast/parts.h"

// Takes the band as far as it can, short of its limit. No mail can bring it anything before `horizon`, so it
// may raise its floor up to there by itself. Returns the first time at which it has something more to do if
// no mail comes, or NEVER.
Time ahead_advance(FastBand *fast, Time horizon);

// Each runs one actor until it needs a fact that it lacks.
void ahead_run_core(FastBand *fast, Core *core);
void ahead_run_stage(FastBand *fast, Stage *stage);
void ahead_run_port(FastBand *fast, CrossbarPort *port);
void ahead_run_inlet(FastBand *fast, FastInlet *own);
