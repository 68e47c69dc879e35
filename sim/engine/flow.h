// Runs one stage ahead. It depends only on the stamps in its rings, so it moves wavelets as soon as those are
// known, up to a cycle that its caller gives.
#pragma once

#include "fabric/router.h"

// Makes its moves before `stop`, and asks to be woken by each stamp that it then lacks. Returns when it has
// its next move, or NEVER.
Time stage_flow(Band *band, Stage *stage, Time stop);
