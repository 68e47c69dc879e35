// Routes as a Paint program holds them: their text, and how they mirror, clip and merge.
#pragma once

#include "base/text.h"
#include "image/image.h"

typedef enum Direction { HORIZONTAL, VERTICAL } Direction;

// Like an image's Route, but with no color yet, and with no padding, so that it can be interned.
typedef struct Wiring {
  uint8_t positions[SWITCH_POSITIONS];
  uint8_t position_count, start, pop;
  bool ring, swaps;
} Wiring;

// A wiring with no positions keeps its color for the messages of a bank.
static inline bool wiring_is_by_header(const Wiring *wiring) {
  return wiring->position_count == 0;
}

typedef struct RouteText {
  Wiring route;
  // For each position, a bit for each edge of the painted region at which it has no input, or drops that
  // output.
  uint8_t input_edges[SWITCH_POSITIONS], output_edges[SWITCH_POSITIONS];
} RouteText;

static inline int port_dx(Port port) {
  return (port == PORT_R) - (port == PORT_L);
}

static inline int port_dy(Port port) {
  return (port == PORT_U) - (port == PORT_D);
}

// Zeroed if nothing is wrong.
typedef struct RouteProblem {
  DiagnosticCode code;
  const char *text;
} RouteProblem;

// `text` starts at a `[` and has a `]`. A problem lies at `text + *read`.
RouteProblem route_parse(RouteText *route, const char *text, size_t *read);
const char *wiring_text(Arena *arena, const Wiring *wiring);

Wiring wiring_mirror(Wiring wiring, Direction direction);
// What is left of a route on a tile at this edge of the painted region.
Wiring wiring_clip(Wiring wiring, const RouteText *text, Port edge);
// False unless they are equal, or each fills the other's open ends.
bool wiring_merge(const Wiring *a, const Wiring *b, Wiring *merged);
