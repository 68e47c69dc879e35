// The table of open ports.
#include "machine/load/edge.h"

typedef struct EndKey {
  uint32_t tile;
  uint8_t side, color;
  uint16_t is_exit;
} EndKey;

static EndKey key_of(EdgePort end, bool is_exit) {
  return (EndKey){end.tile, (uint8_t)end.side, end.color, is_exit};
}

static const OpenPort *find(const Edge *edge, EdgePort end, bool is_exit) {
  EndKey key = key_of(end, is_exit);
  return table_get(&edge->ends, &key, sizeof key);
}

const OpenPort *edge_entering(const Edge *edge, EdgePort entry) {
  return find(edge, entry, false);
}

const OpenPort *edge_leaving(const Edge *edge, EdgePort exit) {
  return find(edge, exit, true);
}

static bool is_instant(const HostPort *port) {
  return port->kind == PORT_WIRE && port->cycles == 1;
}

const OpenPort *edge_conflict(const Edge *edge, const HostPort *port) {
  const OpenPort *other = port_has_exit(port) ? edge_leaving(edge, port->exit) : NULL;
  if (other || !port_has_entry(port)) return other;
  if (edge_entering(edge, port->entry)) return edge_entering(edge, port->entry);
  for (uint8_t color = 0; color < (uint8_t)COLOR_COUNT; color++) {
    other = edge_entering(edge, (EdgePort){port->entry.tile, port->entry.side, color});
    if (other && (is_instant(port) || is_instant(&other->port))) return other;
  }
  return NULL;
}

static void put(Edge *edge, EdgePort end, bool is_exit, OpenPort *open) {
  EndKey key = key_of(end, is_exit);
  table_put(edge->arena, &edge->ends, &key, sizeof key, open);
}

const OpenPort *edge_add(Edge *edge, HostPort port, uint64_t opened) {
  OpenPort *open = ARENA_NEW(edge->arena, OpenPort);
  *open = (OpenPort){port, (uint32_t)edge->ports.count, opened};
  VEC_PUSH(edge->arena, edge->ports, open);
  if (port_has_entry(&port)) put(edge, port.entry, false, open);
  if (port_has_exit(&port)) put(edge, port.exit, true, open);
  return open;
}
