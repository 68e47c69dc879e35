// The host's ports, as the routers at the edge see them. A *gate* is one port's state, and its middle is a
// ring. A feed's ring holds the wavelets that the host has laid ready. A wire's holds those that are on their
// way, and the stage at its exit sends into it as into a neighbour's port. A drain's is emptied at once, so
// it always has room.
//
// The feeds and wires that enter by one link share an *inlet*, which acts as the neighbouring router: each
// cycle it moves one wavelet from one of their rings into the edge router's port, and the colors take turns.
//
//   stage --> wire's ring --+
//                           +--> inlet --> port's ring --> stage          stage --> drain's ring --> words
//   host  --> feed's ring --+
#pragma once

#include "machine/fabric/ring.h"

// A feed's ring is filled between windows, so it must have a wavelet for each cycle of one, and one more.
enum { FEED_SLOTS = 4096 };

struct Gate {
  const OpenPort *open;
  Ring *ring;
  Inlet *inlet;             // for a feed or a wire, as is the next
  Ring *target;             // the router's port
  uint64_t wavelets, words; // as in PortEnd
  uint64_t lost;            // for a drain: the wavelets that came before it was opened
  VEC(uint16_t) drained;    // the last of its `words`, until the host takes them
};

struct Inlet {
  uint32_t tile, colors;
  Port side;
  uint8_t first; // the color that is asked first
  Time acted;    // its latest move
  Gate *gates[COLOR_COUNT];
};

// Makes the gate, if the band has the port's entry or the drain's exit, and leads the exit's stage to it.
void gate_open(Band *band, const OpenPort *open);
// NULL if it is another band's.
static inline Gate *band_gate(const Band *band, const OpenPort *open) {
  return open && open->number < band->gates.count ? band->gates.items[open->number] : NULL;
}

// When the gate's next wavelet can enter, if its color has the turn; or NEVER.
static inline Time gate_ready(const Gate *gate) {
  return later(ring_arrival(gate->ring), ring_room(gate->target));
}

// Of some of its colors, the one whose turn comes first.
static inline Gate *inlet_first_of(const Inlet *inlet, uint32_t colors) {
  uint32_t from_first = colors & ~0U << inlet->first;
  return inlet->gates[__builtin_ctz(from_first ? from_first : colors)];
}

// Follows the entry of some of the gate's wavelets, the last at `now`.
static inline void gate_note_entries(Gate *gate, uint32_t wavelets, uint32_t words, Time now) {
  gate->wavelets += wavelets;
  if (gate->open->port.kind == PORT_FEED) gate->words += words;
  gate->inlet->first = gate->open->port.entry.color + 1;
  gate->inlet->acted = now;
}

void gate_enter(Band *band, Gate *gate, Time now);
// The first time at which one of its gates is ready, and one cycle of it.
Time inlet_next_time(const Inlet *inlet);
void inlet_tick(Band *band, Inlet *inlet, Time now);
// Takes all that is in a drain's ring.
void gate_drain(Band *band, Gate *gate);
