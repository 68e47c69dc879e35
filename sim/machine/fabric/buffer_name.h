// The names of the machine's buffers, and what follows from a name.
#pragma once

#include "machine/load/layout.h"

// A buffer is named by the router's port that it feeds, and by its color. PORT_C is the core's output queue
// for that color. With PORT_NONE it is an input queue, and `color` is the queue's number. The rest are the
// rings of gates (gate.h): a wire's has the side of its entry added, and a drain's that of its exit.
enum { BUFFER_FEED = PORT_NONE + 1, BUFFER_WIRE = 8, BUFFER_DRAIN = BUFFER_WIRE + PORT_C };

typedef struct BufferName {
  uint32_t tile : 23, port : 4, color : 5;
} BufferName;

// Ascends by tile, then port, then color.
static inline uint32_t buffer_key(BufferName name) {
  return (uint32_t)name.tile << 9 | (uint32_t)name.port << 5 | name.color;
}
static inline BufferName buffer_named(uint32_t key) {
  return (BufferName){key >> 9, key >> 5 & 15, key & 31};
}

// `kind` is BUFFER_WIRE or BUFFER_DRAIN.
static inline BufferName edge_buffer(int kind, EdgePort end) {
  return (BufferName){end.tile, kind + end.side, end.color};
}

typedef struct BufferShape {
  int depth, latency, credit;
} BufferShape;

// The open port whose wavelets come into a wire's or a drain's ring, or into a router's port; or NULL.
const OpenPort *buffer_port(const Layout *layout, BufferName name);
// The tile that sends into it. That is its own for a queue, and for a port that an inlet fills.
uint32_t buffer_sender(const Layout *layout, BufferName name);
// Finds the buffer behind one of a router's links. False if what goes that way is lost.
bool buffer_behind(const Layout *layout, EdgePort output, BufferName *name);

// For any but a feed's or a drain's. A wire's last cycle is spent in the port that it enters, and the others
// in its own ring.
static inline BufferShape buffer_shape(const Layout *layout, BufferName name) {
  const Machine *machine = layout->machine;
  if (name.port == PORT_NONE)
    return (BufferShape){machine->input_queue_depth[name.color], machine->ramp_in.latency,
                         machine->ramp_in.credit};
  if (name.port == PORT_C)
    return (BufferShape){machine->output_queue_depth, machine->ramp_out.latency, machine->ramp_out.credit};
  BufferShape shape = {machine->port_depth, machine->hop.latency, machine->hop.credit};
  const OpenPort *open = layout->edge->ports.count ? buffer_port(layout, name) : NULL;
  if (!open || open->port.kind != PORT_WIRE) return shape;
  shape.latency = name.port < PORT_C ? 1 : open->port.cycles - 1;
  if (name.port >= BUFFER_WIRE) shape.depth = shape.latency + shape.credit;
  return shape;
}
