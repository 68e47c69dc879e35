// Lists, for each entrance, the handlers that it reaches and how a call of each travels. A call goes to every
// dispatch that the entrance reaches, so it has to mean the same to all of them. Where it does not, the
// handler is listed with that *conflict*, which the host reports if it is asked to make the call.
#include "driver/entrances.h"

#include "driver/handlers.h"
#include "driver/reach.h"

#include <jansson.h>

static const char *handler_text(Arena *arena, const Signature *handler) {
  return arena_printf(arena, "`%s` at %s:%d", signature_text(arena, handler), handler->at.file,
                      handler->at.line);
}

// A handler of the listener that the call would start, but that takes it for something else; or NULL.
static Signature *misreader(Arena *arena, const Fabric *fabric, Listener listener, Signature *called) {
  Signature call = handler_agreed(called), *holder = NULL;
  VEC_EACH (socket, listener_model(fabric, listener)->interface.sockets) {
    VEC_EACH (handler, socket->handlers) {
      Signature own = handler_agreed(handler);
      if (socket->color == listener_color(listener) && string_equal(own.name, call.name)) {
        bool is_alike = own.id == call.id && own.index == call.index && own.scale == call.scale &&
                        string_equal(signature_text(arena, &own), signature_text(arena, &call));
        return is_alike ? NULL : handler;
      }
      if (own.id != NO_INDEX && own.id == call.id) holder = handler;
    }
  }
  return holder;
}

// NULL if there is none.
static const char *conflict_of(Paint *paint, const Fabric *fabric, const Reach *reach, Signature *called) {
  Arena *arena = paint->arena;
  const Signature *other = NULL;
  for (uint32_t i = 0; !other && i < reach->count; i++)
    other = misreader(arena, fabric, reach->listeners[i], called);
  if (!other) return NULL;
  bool types_differ = string_equal(other->name, called->name) &&
                      !string_equal(signature_text(arena, other), signature_text(arena, called));
  const char *why = types_differ           ? "take different arguments"
                    : paint->options->host ? "could not be given task IDs that suit one sender"
                                           : "were not compiled for one sender; build with `host`";
  return arena_printf(arena, "it reaches %s and %s, which %s", handler_text(arena, called),
                      handler_text(arena, other), why);
}

static json_t *number_or_none(int number) {
  return number == NO_INDEX ? NULL : json_integer(number);
}

static json_t *describe_reach(Paint *paint, const Fabric *fabric, const Reach *reach) {
  json_t *by_name = json_object();
  Handlers handlers = reached_handlers(paint->arena, fabric, reach);
  VEC_EACH (handler, handlers) {
    Signature agreed = handler_agreed(*handler);
    if (json_object_get(by_name, agreed.name)) continue;
    json_t *types = json_array();
    VEC_EACH (type, agreed.types) json_array_append_new(types, json_string(type_name(*type)));
    const char *conflict = conflict_of(paint, fabric, reach, *handler);
    json_object_set_new(by_name, agreed.name,
                        json_pack("{so so* so* so* ss*}", "types", types, "id", number_or_none(agreed.id),
                                  "index", number_or_none(agreed.index), "scale",
                                  number_or_none(agreed.scale), "conflict",
                                  conflict ? string_repaired(paint->arena, conflict) : NULL));
  }
  return by_name;
}

const char *entrances_text(Paint *paint, const Fabric *fabric) {
  json_t *groups = json_array();
  Table ports_by_reach = {0};
  VEC_EACH (entrance, fabric->entrances) {
    const Reach *reach = entrance->reach;
    json_t *ports = table_get(&ports_by_reach, &reach->number, sizeof reach->number);
    if (!ports) {
      ports = json_array();
      table_put(paint->arena, &ports_by_reach, &reach->number, sizeof reach->number, ports);
      json_array_append_new(
          groups, json_pack("{so so}", "ports", ports, "handlers", describe_reach(paint, fabric, reach)));
    }
    bool is_row = entrance->side == PORT_L || entrance->side == PORT_R;
    int first = entrance->first + (int)(is_row ? fabric->layout.corner.y : fabric->layout.corner.x);
    json_array_append_new(ports,
                          json_pack("{ss si si si}", "side", (char[]){port_letter(entrance->side), 0},
                                    "first", first, "count", entrance->count, "color", entrance->color));
  }
  size_t length = json_dumpb(groups, NULL, 0, 0);
  char *text = arena_alloc(paint->arena, length + 1);
  json_dumpb(groups, text, length, 0);
  json_decref(groups);
  return text;
}
