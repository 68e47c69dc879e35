// Where each buffer lies.
#include "machine/fabric/buffer_name.h"

const OpenPort *buffer_port(const Layout *layout, BufferName name) {
  if (layout->edge->ports.count == 0 || (name.port >= PORT_C && name.port < BUFFER_WIRE)) return NULL;
  EdgePort end = {name.tile, (Port)(name.port % PORT_C), name.color};
  return (name.port >= BUFFER_DRAIN ? edge_leaving : edge_entering)(layout->edge, end);
}

uint32_t buffer_sender(const Layout *layout, BufferName name) {
  if (name.port >= BUFFER_WIRE) return buffer_port(layout, name)->port.exit.tile;
  uint32_t neighbour = name.port < PORT_C ? layout_neighbour(layout, name.tile, (Port)name.port) : NO_TILE;
  return neighbour == NO_TILE ? name.tile : neighbour;
}

bool buffer_behind(const Layout *layout, EdgePort output, BufferName *name) {
  uint32_t neighbour = layout_neighbour(layout, output.tile, output.side);
  const OpenPort *open = neighbour == NO_TILE ? edge_leaving(layout->edge, output) : NULL;
  if (neighbour != NO_TILE)
    *name = (BufferName){neighbour, port_opposite(output.side), output.color};
  else if (open)
    *name = open->port.kind == PORT_WIRE ? edge_buffer(BUFFER_WIRE, open->port.entry)
                                         : edge_buffer(BUFFER_DRAIN, output);
  return neighbour != NO_TILE || open;
}
