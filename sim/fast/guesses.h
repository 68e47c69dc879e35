// The engine's guesses. Each lets it run ahead of something that could happen and almost never does:
//
// - No color that it has made a channel carries a command, and only stages in lockstep are flipped.
// - Only a kernel with a variable or a preset in the routing registers uses those registers.
// - A step whose first addresses are far from those registers does not reach them.
// - The lines that are printed in one window fit in memory, where they wait to be put in order.
//
// Each is checked where the machine would prove it wrong. The band is then *spoilt*: its state is of no use,
// and `learnt` says what to be careful of once the run has gone back to a snapshot.
#pragma once

#include "fast/parts.h"

// Each learns one thing, and spoils the band.
void guesses_route_color(FastBand *fast, uint8_t color);
void guesses_let_any_tile_reroute(FastBand *fast);
void guesses_shorten_windows(FastBand *fast);

// Whether routers would do more with it than pass it on.
static inline bool needs_routers(uint32_t bits, Mark mark) {
  return mark == MARK_FLIP || (mark == MARK_CONTROL && !control_is_plain(bits));
}

// For a wavelet that a core has sent into the ring.
void guesses_check_wavelet(FastBand *fast, const Ring *ring, uint32_t bits, Mark mark);
void guesses_check_routing(FastBand *fast, const Core *core, bool of_router, Time now);

Caution caution_joined(Caution a, Caution b);
bool caution_equal(Caution a, Caution b);
