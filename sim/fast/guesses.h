// The engine's guesses. Each lets it run ahead of something that could happen and almost never does:
//
// - No color that it has made a channel carries a command or a flip.
// - Only a kernel with a variable or a preset in the routing registers uses those registers.
// - No core changes a stage that has already moved later wavelets.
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

// Whether the engine expects the kernel to use the routing registers.
static inline bool may_reroute(const FastBand *fast, const FastProgram *program) {
  return program->reroutes || fast->caution.any_tile_reroutes;
}

// Follows a core's send into the ring.
void guesses_check_send(FastBand *fast, const Ring *ring, Time now);
void guesses_check_routing(FastBand *fast, const Core *core, bool of_router, Time now);
// Follows a write at `now` that changes what the stage, or one of its rivals, does from the next cycle on.
void guesses_check_not_past(FastBand *fast, const Stage *stage, Time now);

Caution caution_joined(Caution a, Caution b);
bool caution_equal(Caution a, Caution b);
