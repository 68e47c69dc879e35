// Which stages can run ahead, and which must go in lockstep (../lockstep/planes.h).
//
// Two stages of a router are *rivals* if they can want one link for wavelets from different ports. A stage
// that has no rival, has one position, and whose core leaves the routing registers alone, depends on nothing
// but its stamps. Packed buffers make lockstep cheap, but only between two stages that are both in it. So if
// any stage of a color must be, all of that color's are, outside channels and banks.
#pragma once

#include "fast/parts.h"

// A bit for each color that has a rival among the routes of one tile.
uint32_t colors_with_rivals(const Painted *painted);
// Those that must go in lockstep whatever the run does, once the layout has its programs and its rivals.
uint32_t colors_in_lockstep(const FastLayout *fast_layout, const Layout *layout);

// Whether the engine expects the kernel to use the routing registers.
static inline bool may_reroute(const FastBand *fast, const FastProgram *program) {
  return program->reroutes || fast->caution.any_tile_reroutes;
}

// Whether nothing but its own wavelets can hold up or change the color's stage in that tile, and no trace
// looks on.
static inline bool is_left_alone(const FastBand *fast, uint32_t tile, uint8_t color) {
  const Layout *layout = fast->band.layout;
  const Program *program = layout_program(layout, tile);
  return !band_traces(&fast->band, tile) &&
         !(program && may_reroute(fast, &fast->layout->programs[program->index])) &&
         !(fast->layout->rivalled[layout_painted(layout, tile) - layout->painted] >> color & 1);
}

bool needs_lockstep(const FastBand *fast, const Stage *stage);
