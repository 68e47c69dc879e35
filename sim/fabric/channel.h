// Channels. A route from one core to one other that never forks, switches or competes for a link behaves
// exactly as one ring whose capacity and delays are the sums of its buffers', so its routers need no work.
#pragma once

#include "fabric/ring.h"

enum { SHORT_CAPACITY = 2 };

// The ring that a core's sends of `color` go into: a channel if possible, or else its router's.
// A channel that `may_be_short` gets only a couple of its slots. A slot that is free in time shows that the
// whole channel would have had room, so this is exact as long as it is lengthened before it holds a send up.
Ring *channel_connect(Band *band, Core *core, uint8_t color, bool may_be_short);
// Gives a short channel all of its slots. Returns the ring that now serves both of its cores.
Ring *channel_lengthen(Band *band, Ring *ring);
// Makes this band's end of the channel that starts at a tile of another band.
Ring *channel_accept(Band *band, uint32_t source, uint8_t color);

// Both are for a channel whose receiver is in the band.
// The cycle after the last move that the wavelets now in it will make.
Time channel_last_move(const Band *band, const Ring *ring);
// Adds the backlogs, and any traffic, that its routers would have shown at `end`.
void channel_survey(Band *band, const Ring *ring, Time end);
