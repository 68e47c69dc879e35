// Runs a crossbar ahead. A message that holds its output depends on nobody, so its payload flows as a plain
// stage's wavelets do. Only a header has rivals: it may take a free output in some cycle once no other input
// can have a header for that output by then. The stamps and clocks that are known give each input such a
// bound. If one is too early, the header is in doubt, and the floor settles it.
//
// The inputs and the outputs each have their own clock, so one message may be far ahead of another that
// crosses it. The actor's clock is only a bound below them all.
#pragma once

#include "fast/routers/outlook.h"

// As stage_flow, and stage_outlook.
Outlook crossbar_flow(FastBand *fast, Stage *stage, Time stop);
Outlook crossbar_outlook(FastBand *fast, Stage *stage);
