// One kernel often serves a whole row, with a test that keeps the end tiles from the direction that they
// lack. So a direction whose every use is *guarded* by a run-time test may have no route; if a tile uses it
// after all, the run says so. The exception is a color that several PEs use and no tile routes, which no
// test explains.
#include "driver/sockets.h"

#include "syntax/syntax.h"

static bool has_route(const Site *site, int color, bool sending) {
  if (site->banks & 1U << color) return true;
  VEC_EACH (entry, site->routes) {
    const Route *route = &entry->route;
    for (int i = 0; (sending ? route->from_color : route->color) == color && i < route->position_count; i++)
      if (sending ? position_input(route->positions[i]) == PORT_C : route->positions[i] & 1U << PORT_C)
        return true;
  }
  return false;
}

typedef struct Unrouted {
  const Site *first;
  const SocketFacts *socket;
  bool sending;
  uint64_t count;
} Unrouted;

typedef struct UnroutedSockets {
  Table known;
  VEC(Unrouted *) in_order;
} UnroutedSockets;

static void add_unrouted(Arena *arena, UnroutedSockets *all, const Site *site, const SocketFacts *socket,
                         bool sending) {
  if (!(sending ? socket->sends : socket->receives).file || has_route(site, socket->color, sending)) return;
  const char *key =
      arena_printf(arena, "%p %s %d %d", (const void *)site->code_call, socket->name, socket->color, sending);
  Unrouted *story = table_find(&all->known, key);
  if (!story) {
    story = arena_copy(arena, &(Unrouted){site, socket, sending, 0}, sizeof *story);
    table_set(arena, &all->known, key, story);
    VEC_PUSH(arena, all->in_order, story);
  }
  story->count += site->tile_count;
}

static bool is_bank_color(const Paint *paint, int color) {
  return paint->colors.of_banks & 1U << color;
}

static const char *missing_route_text(const Paint *paint, const Unrouted *story) {
  if (is_bank_color(paint, story->socket->color))
    return "carries the messages of its bank; add one with `mp`";
  return story->sending ? "takes it from C; paint one such as [C>R]"
                        : "gives it to C; paint one such as [L>C]";
}

static uint32_t used_colors(const Variant *variant) {
  uint32_t colors = 0;
  VEC_EACH (socket, variant->interface.sockets)
    if (socket->color != NO_INDEX && (socket->sends.file || socket->receives.file))
      colors |= 1U << socket->color;
  return colors;
}

static uint32_t forgotten_colors(const Fabric *fabric) {
  uint32_t routed = 0, used = 0, shared = 0;
  VEC_EACH (site, fabric->sites) {
    uint32_t here = (*site)->variant ? used_colors((*site)->variant) : 0;
    shared |= (*site)->tile_count > 1 ? here : here & used;
    used |= here;
    VEC_EACH (entry, (*site)->routes) routed |= 1U << entry->route.color | 1U << entry->route.from_color;
  }
  return shared & ~routed;
}

void warn_of_unrouted_sockets(Paint *paint, const Fabric *fabric) {
  UnroutedSockets all = {0};
  uint32_t forgotten = forgotten_colors(fabric);
  VEC_EACH (site, fabric->sites) {
    const Variant *variant = (*site)->variant;
    if (!variant) continue;
    VEC_EACH (socket, variant->interface.sockets) {
      // No kernel can make its router a bank's at run time.
      if (socket->color == NO_INDEX ||
          (variant->interface.routes_at_run_time && !is_bank_color(paint, socket->color)))
        continue;
      bool is_forgotten = forgotten & 1U << socket->color;
      if (is_forgotten || !socket->sends_guarded) add_unrouted(paint->arena, &all, *site, socket, true);
      if (is_forgotten || !socket->receives_guarded) add_unrouted(paint->arena, &all, *site, socket, false);
    }
  }
  VEC_EACH (each, all.in_order) {
    const Unrouted *story = *each;
    say_warning(paint->diagnostics, CODE_SOCKET_HAS_NO_ROUTE, story->first->code_call->at,
                "socket has no route: `%s` of `%s` %s on color %d, but on %s, no route %s",
                story->socket->name, story->first->variant->name, story->sending ? "sends" : "receives",
                story->socket->color, tiles_text(paint->arena, fabric, story->count, story->first->first),
                missing_route_text(paint, story));
  }
}
