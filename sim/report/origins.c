// Finds the feed that each backlog came from, so that an orphan far inside the fabric can name its port.
//
// A wavelet does not carry its origin. So this *floods* the fabric: from each feed that has given something,
// it follows the routes forward, through swaps and wires, and marks every buffer that it comes to. With
// `feed=L0/2` and a row of routes `[L>CR]`, that is the left port and the input queue of each tile of the
// row. The flood stops at a core, since what a core sends is its own.
//
// A route that never changed has only ever had one input, so what lies beyond it came that way. One that was
// switched or written may have had others. The flood then takes all of its positions, and is *doubtful* from
// there on. Each buffer is entered once, by the first feed to reach it, so the cost follows the area flooded.
#include "report/origins.h"

// A router's input that the flood has reached, at the fabric's edge or inside it.
typedef struct Inlet {
  EdgePort at;
  Origin origin;
} Inlet;

typedef struct Flood {
  const Ending *ending;
  Origins origins;
  Arena scratch;
  uint32_t *entered; // for each side of each tile, a bit for each color
  VEC(Inlet) open;
} Flood;

static void mark(Flood *flood, const Backlog *backlog, Origin origin) {
  Origin *known =
      backlog ? &flood->origins.of_backlogs[backlog - flood->ending->outcome->backlogs.items] : NULL;
  if (known && !known->feed) *known = origin;
}

static void enter(Flood *flood, EdgePort at, Origin origin) {
  if (at.tile == NOWHERE) return;
  uint32_t *colors = &flood->entered[(size_t)at.tile * PORT_C + at.side];
  if (*colors >> at.color & 1) return;
  *colors |= 1U << at.color;
  mark(flood, ending_backlog(flood->ending, at.tile, at.side, at.color), origin);
  VEC_PUSH(&flood->scratch, flood->open, (Inlet){at, origin});
}

static void leave(Flood *flood, uint32_t tile, Port output, uint8_t color, Origin origin) {
  const Ending *ending = flood->ending;
  if (output == PORT_C) {
    const Queue *queue = ending_queue_of_color(ending, tile, false, color);
    if (queue) mark(flood, ending_backlog(ending, tile, PORT_NONE, queue->id), origin);
    return;
  }
  const PortEnd *wire = ending_wire_from(ending, tile, output, color);
  if (wire) flood->origins.of_ports[wire - ending->outcome->ports.items] = origin;
  enter(flood,
        wire ? wire->port.entry
             : (EdgePort){ending_neighbour(ending, tile, output), port_opposite(output), color},
        origin);
}

static void follow(Flood *flood, Inlet inlet) {
  const Route *route = ending_taker(flood->ending, inlet.at.tile, inlet.at.side, inlet.at.color);
  if (!route) return;
  bool changed = ending_route_change(flood->ending, inlet.at.tile, route->color);
  inlet.origin.is_doubtful |= changed;
  unsigned outputs = 0;
  for (int i = 0; i < route->position_count; i++)
    if ((changed || i == route->start) && position_input(route->positions[i]) == inlet.at.side)
      outputs |= position_outputs(route->positions[i]);
  for (Port output = PORT_L; output < PORT_NONE; output++)
    if (outputs >> output & 1) leave(flood, inlet.at.tile, output, route->color, inlet.origin);
}

static bool holds_wavelets(const Outcome *outcome) {
  VEC_EACH (end, outcome->ports)
    if (end->held) return true;
  return outcome->backlogs.count;
}

Origins origins_find(const Ending *ending) {
  const Outcome *outcome = ending->outcome;
  Flood flood = {.ending = ending,
                 .origins = {outcome, ARENA_ARRAY(ending->arena, Origin, outcome->backlogs.count),
                             ARENA_ARRAY(ending->arena, Origin, outcome->ports.count)}};
  if (!outcome->ports.count || !holds_wavelets(outcome)) return flood.origins;
  flood.entered = ARENA_ARRAY(&flood.scratch, uint32_t, (size_t)ending->tile_count * PORT_C);
  VEC_EACH (end, outcome->ports) {
    if (end->port.kind == PORT_FEED && end->wavelets) enter(&flood, end->port.entry, (Origin){end, false});
    while (flood.open.count) follow(&flood, flood.open.items[--flood.open.count]);
  }
  arena_free(&flood.scratch);
  return flood.origins;
}
