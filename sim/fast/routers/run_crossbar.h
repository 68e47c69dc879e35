// Runs a crossbar ahead. A message that holds its output depends on nobody, so its payload flows as a plain
// stage's wavelets do. Only a header has rivals: it may take a free output in some cycle once no other input
// can have a header for that output by then. The stamps and clocks that are known give each input such a
// bound. If one is too early, the header is in doubt, and the floor settles it.
//
// Each input and each output is an actor with its own clock. So a wavelet or a free slot wakes only the
// message that waits for it, and one message may be far ahead of another that crosses it. The stage's own
// clock is only a bound below them all. Where the stage has rivals, its junction runs it as a whole.
#pragma once

#include "fast/routers/outlook.h"

// Both make the moves before `stop` that an arrival, or a free slot, has let happen.
void crossbar_run_input(FastBand *fast, CrossbarPort *input, Time stop);
void crossbar_run_output(FastBand *fast, CrossbarPort *output, Time stop);

// As stage_flow, and stage_outlook.
Outlook crossbar_flow(FastBand *fast, Stage *stage, Time stop);
Outlook crossbar_outlook(FastBand *fast, Stage *stage);
