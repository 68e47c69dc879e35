// The host's ports at the fabric's edge. A *port* is one color of one link that leads off the fabric, in one
// direction. `L0/2` is color 2 on the left edge of row 0, and `U3/5` is color 5 on the top edge of column 3.
// A *feed* sends wavelets in at a port, a *drain* takes the words that come out, and a *wire* leads what
// comes out at one port in again at another.
#pragma once

#include "image/image.h"

typedef struct EdgePort {
  uint32_t tile;
  Port side; // no tile lies that way
  uint8_t color;
} EdgePort;

// Checkpoints store these values, so add only at the end.
typedef enum PortKind { PORT_FEED, PORT_DRAIN, PORT_WIRE } PortKind;

enum { WIRE_DEFAULT_CYCLES = 2, WIRE_MOST_CYCLES = 60000 };

typedef struct HostPort {
  PortKind kind;
  EdgePort exit, entry; // a feed has only an entry, and a drain only an exit
  uint16_t cycles;      // for a wire, at least 1: from its exit's router to its entry's
  // For a feed or a drain: the host tends it between windows from or to a file, which it can open again. So a
  // snapshot holds only how far it has got. For any other, a snapshot also holds the words that wait.
  bool is_streamed;
} HostPort;

// A port, and what has passed it since power-on.
typedef struct PortEnd {
  HostPort port;
  uint64_t wavelets; // that have come in at its entry, or gone out to a drain
  uint64_t words;    // of data, for a feed or a drain
  bool has_more;     // a feed that is not used up
  // For a wire: the wavelets that are in it, whether that is all it holds, and whether one is still on its
  // way.
  uint32_t held;
  bool full, moving;
} PortEnd;

typedef VEC(PortEnd) PortEnds;

static inline bool port_has_entry(const HostPort *port) {
  return port->kind != PORT_DRAIN;
}
static inline bool port_has_exit(const HostPort *port) {
  return port->kind != PORT_FEED;
}
static inline bool edge_port_equal(EdgePort a, EdgePort b) {
  return a.tile == b.tile && a.side == b.side && a.color == b.color;
}

// `L0/2`
static inline const char *edge_port_text(Arena *arena, const Image *image, EdgePort port) {
  unsigned line = port.side == PORT_L || port.side == PORT_R ? image_tile_y(image, port.tile)
                                                             : image_tile_x(image, port.tile);
  return arena_printf(arena, "%c%u/%u", port_letter(port.side), line, port.color);
}
