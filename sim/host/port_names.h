// Ports as users write them, such as `L0/2`, checked against the ports that a layout has.
//
// A layout *has* a port if the tile at that place on the edge has a route that crosses the edge there, on
// that color and in that direction, or if its kernel can write such a route while it runs. So `[L>C]` on
// color 2 of tile (0, 0) gives the layout the entry `L0/2`, and no exit of that name.
#pragma once

#include "base/terms.h"
#include "ports.h"

typedef enum PortWay { WAY_IN, WAY_OUT, WAY_COUNT } PortWay;

// For one place on the edge, a bit for each color.
typedef struct EdgeColors {
  uint32_t painted[WAY_COUNT], writable[WAY_COUNT];
} EdgeColors;

// All of the ports that a layout has.
typedef struct FabricEdge {
  const Image *image;
  EdgeColors *sides[PORT_C]; // by row or column
} FabricEdge;

typedef VEC(HostPort) HostPorts;

FabricEdge fabric_edge(const Image *image, Arena *arena);

// These return EXIT_OK. Or, after an error, EXIT_USAGE if the text has the wrong form, and EXIT_FAILED if the
// layout has no such port.
int port_read(const FabricEdge *edge, Diagnostics *diagnostics, const char *text, PortWay way,
              EdgePort *port);
// Adds the wire of `R0/3:L2/5[:CYCLES]`. For `R/3:L/5[:CYCLES]` it adds one for each row or column that has
// both ports, and there must be such a one.
int wires_read(const FabricEdge *edge, Arena *arena, Diagnostics *diagnostics, const char *text,
               HostPorts *wires);
