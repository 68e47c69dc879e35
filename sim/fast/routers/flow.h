// Runs one stage ahead. It depends only on the stamps in its rings, so it moves wavelets as soon as those are
// known, up to a cycle that its caller gives.
#pragma once

#include "fast/routers/outlook.h"

// Makes its moves before `stop`, and asks to be woken by each stamp that it then lacks. The doubt in what it
// returns is only what the stage has been told already.
Outlook stage_flow(FastBand *fast, Stage *stage, Time stop);
// For a plain stage with a move at `now`: makes it, but for the links in `lost`.
Outlook stage_flow_once(FastBand *fast, Stage *stage, Time now, unsigned lost);
// Follows a move at `now` that the machine's own rules made. `from_link` is false for a flip.
void stage_note_move(Stage *stage, bool from_link, Time now);
