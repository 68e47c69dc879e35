// A router's ports, and the positions of its switches.
//
// A router has five *ports*: a link to each neighbour (left, right, up, down), and the ramp to its own core.
// For each color it has a switch, and each *position* of that switch takes wavelets from one port and gives
// them to any set of ports. `L>RC` takes from the left, and gives to the right and to the core. A position is
// one byte, in an image as in the route registers.
#pragma once

#include "isa/bit_field.h"

typedef enum Port { PORT_L, PORT_R, PORT_U, PORT_D, PORT_C, PORT_NONE } Port;

// By Port.
#define PORT_LETTERS "LRUDC"

// `-` for no port.
static inline char port_letter(Port port) {
  return (PORT_LETTERS "-")[port < PORT_NONE ? port : PORT_NONE];
}

// Of L, R, U or D: the port at the other end of its link.
static inline Port port_opposite(Port port) {
  return (Port)(port ^ 1U);
}

// The outputs have a bit for each Port, and the input above them is a Port.
static const BitField POSITION_OUTPUTS = {0, PORT_NONE}, POSITION_INPUT = {PORT_NONE, 3};

// No input and no outputs: what a switch holds past its last position.
enum { POSITION_UNUSED = PORT_NONE << PORT_NONE };

static inline uint8_t position_of(Port input, unsigned outputs) {
  return (uint8_t)(bits_make(POSITION_INPUT, input) | bits_make(POSITION_OUTPUTS, outputs));
}

// A program can write a number above PORT_NONE here, which means no input too.
static inline Port position_input(uint8_t position) {
  return (Port)bits_get(POSITION_INPUT, position);
}

static inline unsigned position_outputs(uint8_t position) {
  return bits_get(POSITION_OUTPUTS, position);
}
