// A buffer does not mark its headers. But the crossbar knows how much of the current message is left, and
// each header says where the next one is.
#include "inspect/transits.h"

#include "machine/fabric/crossbar.h"

static void find_at_input(Findings *findings, const Stage *stage, Port input) {
  const Crossbar *crossbar = stage->crossbar;
  const Passage *passage = &crossbar->passages[input];
  const Ring *ring = stage->inputs[input];
  Transit transit = {stage->router->tile,      stage->color, TRANSIT_PASSING, input, passage->output,
                     .header = passage->header};
  if (passage->left) VEC_PUSH(findings->arena, findings->outcome.transits, transit);
  uint32_t count = ring ? ring->count : 0, next = passage->left;
  for (; next < count; next += 1 + bits_get(HEADER_LENGTH, transit.header)) {
    uint16_t slot = ring_slot(ring, ring->head + next);
    transit.state = next == 0 ? TRANSIT_FIRST : TRANSIT_BEHIND;
    transit.header = ring_bits(ring)[slot];
    bool is_data = ring_mark(ring, slot) == MARK_DATA;
    transit.output = is_data ? crossbar_way(crossbar, input, transit.header) : PORT_NONE;
    VEC_PUSH(findings->arena, findings->outcome.transits, transit);
    if (transit.output == PORT_NONE) return;
  }
  bool comes_from_bank = input != PORT_C && crossbar->exits >> input & 1;
  if (next == count || comes_from_bank) return;
  transit.state = TRANSIT_UNFINISHED;
  transit.lacking = (uint16_t)(next - count);
  if (input == PORT_C) transit.instruction = crossbar->outgoing.instruction;
  VEC_PUSH(findings->arena, findings->outcome.transits, transit);
}

void transits_find(Findings *findings, const Stage *stage) {
  for (Port input = PORT_L; stage->crossbar && input < PORT_NONE; input++)
    find_at_input(findings, stage, input);
}
