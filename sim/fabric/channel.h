// Channels. A route from one core to one other that never forks, switches or competes for a link behaves
// exactly as one ring whose capacity and delays are the sums of its buffers', so its routers need no work.
#pragma once

#include "fabric/ring.h"

// The ring that a core's sends of `color` go into: a channel if possible, or else its router's.
Ring *channel_connect(Band *band, Core *core, uint8_t color);
// Makes this band's end of the channel that starts at a tile of another band.
Ring *channel_accept(Band *band, uint32_t source, uint8_t color);

// Both are for a channel whose receiver is in the band.
// The cycle after the last move that the wavelets now in it will make.
Time channel_last_move(const Band *band, const Ring *ring);
// Adds the backlogs, and any traffic, that its routers would have shown at `end`.
void channel_survey(Band *band, const Ring *ring, Time end);
