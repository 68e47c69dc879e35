// How a router passes messages on (isa/message.h). On a tile that routes a bank, the stage of the bank's
// color has no switch. It has a *crossbar*, which can join any of its five inputs to any of its five outputs,
// and several such pairs at once. A header asks for the output that leads towards its tile. Once it has gone
// out there, the input *holds* that output until the message's last wavelet has followed, so a message may
// lie across many routers like a worm, and two messages never mix. When several headers could take a free
// output, their inputs take turns.
//
// A message goes along x first and then along y, and never turns back. So no ring of messages can each wait
// for the next one's output, and the network only backs up behind a core that does not receive.
#pragma once

#include "isa/message.h"
#include "machine/fabric/router.h"

// The message that is going through an input.
typedef struct Passage {
  uint32_t header;
  uint8_t left; // its wavelets that have yet to pass; with 0, the input's next wavelet is a header
  uint8_t output;
} Passage;

// The message that the tile's core is sending: see core/framing.h.
typedef struct Outgoing {
  uint32_t header;
  uint16_t instruction; // which sent the header
  uint8_t left;
} Outgoing;

struct Crossbar {
  Passage passages[PORT_NONE];    // by input
  uint8_t last_winner[PORT_NONE]; // by output: the input whose header took it last
  uint8_t held;                   // a bit for each output
  uint8_t exits;                  // the core, and the links whose far tiles route the bank too
  uint32_t x, y;
  Outgoing outgoing;
};

// The outputs that a message from an input could want, as bits.
static inline unsigned crossbar_turns(Port input) {
  enum { ALL = (1 << PORT_NONE) - 1, ALONG_X = 1 << PORT_L | 1 << PORT_R };
  if (input == PORT_C) return ALL;
  return ALL & ~(1U << input) & (input == PORT_U || input == PORT_D ? ~ALONG_X : ALL);
}

// The output that a header asks for, or PORT_NONE if it has no way on. A core faults when it sends such a
// header, but a painted route can bring one in.
static inline Port crossbar_way(const Crossbar *crossbar, Port input, uint32_t header) {
  uint32_t x = bits_get(HEADER_X, header), y = bits_get(HEADER_Y, header);
  Port output = x != crossbar->x   ? (x < crossbar->x ? PORT_L : PORT_R)
                : y != crossbar->y ? (y < crossbar->y ? PORT_D : PORT_U)
                                   : PORT_C;
  return (crossbar_turns(input) & crossbar->exits) >> output & 1 ? output : PORT_NONE;
}

// The output that an input's first wavelet is for, or PORT_NONE. Only whole data is a header.
static inline Port crossbar_wanted(const Stage *stage, Port input) {
  const Passage *passage = &stage->crossbar->passages[input];
  const Ring *ring = stage->inputs[input];
  if (passage->left) return (Port)passage->output;
  if (ring_first_mark(ring) != MARK_DATA) return PORT_NONE;
  return crossbar_way(stage->crossbar, input, ring_bits(ring)[ring->head]);
}

// The same, but PORT_NONE too if the input has no wavelet, or another message holds the output.
static inline Port crossbar_output(const Stage *stage, Port input) {
  if (!stage->inputs[input] || stage->inputs[input]->count == 0) return PORT_NONE;
  Port output = crossbar_wanted(stage, input);
  return !stage->crossbar->passages[input].left && stage->crossbar->held >> output & 1 ? PORT_NONE : output;
}

// When that wavelet has come and has room there, or NEVER.
static inline Time crossbar_ready(Band *band, Stage *stage, Port input, Port output) {
  const Ring *ring = stage->inputs[input];
  return later(ring_arrival(ring), stage_room_for(band, stage, output, ring));
}

// Of the inputs that ask for an output in one cycle, the one that gets it.
static inline Port crossbar_winner(const Crossbar *crossbar, Port output, unsigned asking) {
  return port_after(crossbar->last_winner[output], asking);
}

// These two follow the passing of a header, and of some of its payload.
static inline void crossbar_note_header(Crossbar *crossbar, Port input, Port output, uint32_t header) {
  crossbar->passages[input] = (Passage){header, (uint8_t)bits_get(HEADER_LENGTH, header), output};
  crossbar->last_winner[output] = input;
  if (crossbar->passages[input].left) crossbar->held |= 1U << output;
}

static inline void crossbar_note_payload(Crossbar *crossbar, Port input, uint32_t wavelets) {
  Passage *passage = &crossbar->passages[input];
  passage->left -= wavelets;
  if (!passage->left) crossbar->held &= ~(1U << passage->output);
}

Crossbar *crossbar_new(Band *band, uint32_t tile, uint8_t color);
// Moves an input's first wavelet, which is ready, to the output that crossbar_output gives.
void crossbar_move(Band *band, Stage *stage, Port input, Port output, Time now);

// By output: the input that moves a wavelet there in a cycle, if it wins the link; or PORT_NONE.
typedef struct Pairing {
  Port inputs[PORT_NONE];
} Pairing;

Pairing crossbar_pair(Band *band, Stage *stage, Time now);
// The first time at which it has a move to make, if nothing else happens; or NEVER.
Time crossbar_next_time(Band *band, Stage *stage);
