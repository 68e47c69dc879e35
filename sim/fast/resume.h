// The engine's half of restoring a snapshot.
#pragma once

#include "fast/parts.h"
#include "machine/fabric/buffer.h"

// Puts the buffers into bands whose cores and routers have been restored, and works out the engine's own
// state afresh. If the snapshot shows that a guess is wrong, some band is spoilt.
void resume_bands(Bands bands, Buffers buffers);
