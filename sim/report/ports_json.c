// The host's ports and their traffic, as JSON. Ports that differ only in their row or column are one group,
// so that `wire=R/3:L/5` on a wafer takes one line.
#include "report/report.h"

// All that the ports of a group share. It is a key, and so has no padding.
typedef struct PortShape {
  int32_t kind, side, color;
  int32_t exit_side, exit_color, exit_offset, cycles; // of a wire
} PortShape;

typedef struct PortGroup {
  PortShape shape;
  TileSet tiles, more;
  Series wavelets, words, held;
} PortGroup;

static PortShape shape_of(const HostPort *port) {
  EdgePort home = port_home(port), exit = port->exit;
  if (port->kind != PORT_WIRE) return (PortShape){.kind = port->kind, .side = home.side, .color = home.color};
  return (PortShape){port->kind,  home.side,  home.color,
                     exit.side,   exit.color, (int32_t)exit.tile - (int32_t)home.tile,
                     port->cycles};
}

static void add_port(Arena *arena, PortGroup *group, const PortEnd *end) {
  uint32_t tile = port_home(&end->port).tile;
  tile_set_add(arena, &group->tiles, tile);
  if (end->has_more) tile_set_add(arena, &group->more, tile);
  series_add(arena, &group->wavelets, tile, end->wavelets);
  series_add(arena, &group->words, tile, end->words);
  series_add(arena, &group->held, tile, end->held);
}

static void put_group(JsonWriter *json, const PortGroup *group) {
  const PortShape *shape = &group->shape;
  json_break_line(json);
  json_begin_object(json, NULL);
  json_put_string(json, "kind", port_kind_name((PortKind)shape->kind));
  json_put_port(json, "side", (Port)shape->side);
  json_put_integer(json, "color", shape->color);
  json_put_tile_set(json, "tiles", group->tiles);
  json_put_series(json, "wavelets", &group->wavelets);
  if (shape->kind == PORT_WIRE) {
    json_put_series(json, "held", &group->held);
    json_put_integer(json, "cycles", shape->cycles);
    json_begin_object(json, "from");
    json_put_port(json, "side", (Port)shape->exit_side);
    json_put_integer(json, "color", shape->exit_color);
    json_put_integer(json, "offset", shape->exit_offset);
    json_end_object(json);
  } else {
    json_put_series(json, "words", &group->words);
  }
  if (shape->kind == PORT_FEED) json_put_tile_set(json, "more", group->more);
  json_end_object(json);
}

void report_put_ports(JsonWriter *json, const Ending *ending) {
  if (!ending->ports.count) return;
  Arena arena = {0};
  Table known = {0};
  VEC(PortGroup *) groups = {0};
  VEC_EACH (end, ending->ports) {
    PortShape shape = shape_of(&(*end)->port);
    PortGroup *group = table_get(&known, &shape, sizeof shape);
    if (!group) {
      group = arena_copy(&arena, &(PortGroup){.shape = shape}, sizeof *group);
      table_put(&arena, &known, &shape, sizeof shape, group);
      VEC_PUSH(&arena, groups, group);
    }
    add_port(&arena, group, *end);
  }
  json_begin_array(json, "ports");
  VEC_EACH (group, groups) put_group(json, *group);
  json_end_array(json);
  arena_free(&arena);
}
