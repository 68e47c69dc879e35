// Follows each kernel's sends through the routers. This finds the dispatches that a send can *reach*, which
// must agree with it on their handlers, and the *mishaps* that get a warning: a path that ends nowhere,
// leaves the fabric, or goes round a ring for ever.
//
// It is a depth-first search of a graph. A node is an *arrival*: a wavelet of some color entering a tile's
// router by some port. Its edges are the *exits*, one for each output of each position that takes that port.
// We cannot know where a switch will stand, so all of its positions count. With `[C>R]` on (0, 0) and
// `[L>CR]` on (1, 0), the arrival from C at (0, 0) leads to the one from L at (1, 0), whose exits are that
// tile's core and (2, 0).
//
// Two things keep it cheap. First, each node is searched once, whatever the number of senders, and keeps what
// it reaches. Paths may close rings, whose nodes all reach the same, so we use Tarjan's algorithm for
// strongly connected components. Second, most sends go no further than the four neighbours. Such a send ends
// alike on every tile with the same *neighbourhood*, its own site and those four, so it is followed for only
// the first of them.
//
// A message has no path to follow. Its header may name any tile of its bank, so it reaches them all. So does
// a painted path that leads into one of those tiles.
//
// A host sends too, so the search also starts at each arrival from beyond the edge. Those paths get no
// warnings, since many a layout has one that nothing will use.
#include "driver/follow.h"

#include "driver/route_report.h"

#include <string.h>

enum { MAX_NEARBY_HOPS = 4 };

// A node's mark is 0 until it is met, then one more than its place on `open`, and at last DONE and its
// Reach's number.
static const uint32_t DONE = 1U << 31;

typedef struct Arrival {
  uint16_t x, y;
  uint8_t color, port;
} Arrival;

// The ways out of a node that are still to be taken.
typedef struct Exits {
  Arrival from;
  uint8_t route, outputs; // of the current route, by its index in the site
  uint32_t takers;
} Exits;

// One way out: to the core, to the next node, or to a mishap.
typedef struct Exit {
  const SiteRoute *route;
  Arrival to; // for the core, and off the fabric, the tile is the one being left
  Mishap mishap;
} Exit;

typedef struct Visit {
  Exits exits;
  uint32_t mark, lowest;
  const Reach *reach;
} Visit;

typedef struct Follower {
  const Fabric *fabric;
  Arena scratch;
  Reaches reaches;
  RouteReport report;
  Point sender;
  bool is_quiet;                      // mishaps get no warning
  const Reach **to_readers;           // if given, by listener_of: takes the results in place of the variants
  const Reach *on_color[COLOR_COUNT]; // every dispatch, wherever it is
  const Reach *in_bank[COLOR_COUNT];  // every dispatch on the tiles that route the bank with this first color
  uint32_t *marks[COLOR_COUNT][PORT_NONE];
  VEC(Visit) visits;
  VEC(Arrival) open;
} Follower;

static const Site *site_at(const Fabric *fabric, int x, int y) {
  return x < 0 || y < 0 || x >= fabric->width || y >= fabric->height ? NULL : fabric->grid[y][x];
}

static const Site *site_of(const Follower *follower, Arrival at) {
  return follower->fabric->grid[at.y][at.x];
}

static bool routes_itself(const Site *site) {
  return site->variant && site->variant->interface.routes_at_run_time;
}

static uint32_t *mark_of(Follower *follower, Arrival at) {
  size_t width = (size_t)follower->fabric->width;
  uint32_t **marks = &follower->marks[at.color][at.port];
  if (!*marks) *marks = ARENA_ARRAY(&follower->scratch, uint32_t, width * (size_t)follower->fabric->height);
  return *marks + at.y * width + at.x;
}

static bool takes(const Site *site, Arrival at) {
  for (uint32_t takers = site->takers[at.color]; takers; takers &= takers - 1) {
    const Route *route = &site->routes.items[__builtin_ctz(takers)].route;
    for (int i = 0; i < route->position_count; i++)
      if (position_input(route->positions[i]) == at.port) return true;
  }
  return false;
}

static Exit exit_by(const Follower *follower, Arrival from, const SiteRoute *route, Port output) {
  Exit exit = {route, {from.x, from.y, route->route.color, PORT_C}, MISHAP_NONE};
  const Site *next = site_at(follower->fabric, from.x + port_dx(output), from.y + port_dy(output));
  if (!next) {
    exit.mishap = MISHAP_OFF_FABRIC;
  } else if (output == PORT_C) {
    if (!next->variant || !(next->variant->colors.receive & 1U << exit.to.color))
      exit.mishap = MISHAP_NO_RECEIVER;
  } else {
    exit.to = (Arrival){(uint16_t)(from.x + port_dx(output)), (uint16_t)(from.y + port_dy(output)),
                        exit.to.color, port_opposite(output)};
    if (!takes(next, exit.to) && !(next->banks & 1U << exit.to.color)) exit.mishap = MISHAP_NO_TAKER;
  }
  return exit;
}

static Exits exits_of(const Follower *follower, Arrival at) {
  return (Exits){.from = at, .takers = site_of(follower, at)->takers[at.color]};
}

static bool next_exit(const Follower *follower, Exits *exits, Exit *exit) {
  const SiteRoute *routes = site_of(follower, exits->from)->routes.items;
  for (; !exits->outputs; exits->takers &= exits->takers - 1) {
    if (!exits->takers) return false;
    exits->route = (uint8_t)__builtin_ctz(exits->takers);
    const Route *route = &routes[exits->route].route;
    for (int i = 0; i < route->position_count; i++)
      if (position_input(route->positions[i]) == exits->from.port)
        exits->outputs |= position_outputs(route->positions[i]);
  }
  *exit = exit_by(follower, exits->from, &routes[exits->route], (Port)__builtin_ctz(exits->outputs));
  exits->outputs &= exits->outputs - 1;
  return true;
}

// True if all paths from here soon end well, among the sender's neighbours.
static bool stays_nearby(const Follower *follower, Arrival at, int hops) {
  Exits exits = exits_of(follower, at);
  for (Exit exit; next_exit(follower, &exits, &exit);) {
    int64_t dx = exit.to.x - follower->sender.x, dy = exit.to.y - follower->sender.y;
    if (exit.mishap || dx * dx + dy * dy > 1) return false;
    if (exit.to.port != PORT_C && (hops == MAX_NEARBY_HOPS || !stays_nearby(follower, exit.to, hops + 1)))
      return false;
  }
  return true;
}

// The route by which the ring goes on from this node, or NULL if a position here ends it.
static const SiteRoute *way_round(Follower *follower, Arrival at, uint32_t first_mark) {
  const Site *site = site_of(follower, at);
  const SiteRoute *onward = NULL;
  for (uint32_t takers = site->takers[at.color]; takers && !routes_itself(site); takers &= takers - 1) {
    const SiteRoute *route = &site->routes.items[__builtin_ctz(takers)];
    bool ends = false, goes_on = false;
    for (int i = 0; i < route->route.position_count; i++) {
      uint8_t position = route->route.positions[i];
      if (position_input(position) != at.port) continue;
      bool stays = false;
      for (Port output = PORT_L; output < PORT_C; output++) {
        Exit exit = exit_by(follower, at, route, output);
        if (!(position & 1U << output) || exit.mishap) continue;
        uint32_t mark = *mark_of(follower, exit.to);
        stays |= mark >= first_mark && !(mark & DONE);
      }
      goes_on |= stays;
      ends |= !stays;
    }
    if (goes_on && !ends) onward = route;
  }
  return onward;
}

static void check_ring(Follower *follower, uint32_t first_mark) {
  size_t count = follower->open.count - (first_mark - 1);
  Passage *ring = ARENA_ARRAY(&follower->scratch, Passage, count);
  for (size_t i = 0; i < count; i++) {
    Arrival at = follower->open.items[first_mark - 1 + i];
    ring[i] = (Passage){way_round(follower, at, first_mark), {at.x, at.y}};
    if (!ring[i].route) return;
  }
  route_report_ring(&follower->report, ring, count, follower->sender);
}

static void begin_visit(Follower *follower, Arrival at) {
  VEC_PUSH(&follower->scratch, follower->open, at);
  uint32_t mark = *mark_of(follower, at) = (uint32_t)follower->open.count;
  VEC_PUSH(&follower->scratch, follower->visits, (Visit){exits_of(follower, at), mark, mark, NULL});
}

// The nodes of a ring all reach the same, so they are closed together, with the first of them.
static Visit end_visit(Follower *follower) {
  Visit visit = follower->visits.items[--follower->visits.count];
  if (visit.lowest < visit.mark) return visit;
  if (follower->open.count > visit.mark && !follower->is_quiet) check_ring(follower, visit.mark);
  while (follower->open.count >= visit.mark)
    *mark_of(follower, follower->open.items[--follower->open.count]) =
        DONE | (visit.reach ? visit.reach->number : 0);
  return visit;
}

static void take_exit(Follower *follower, Visit *visit, Exit exit) {
  const Site *next = site_of(follower, exit.to);
  const Reach *reach = NULL;
  if (exit.mishap) {
    if (!follower->is_quiet && !routes_itself(site_of(follower, visit->exits.from)) && !routes_itself(next))
      route_report_end(&follower->report, exit.mishap,
                       (Passage){exit.route, {visit->exits.from.x, visit->exits.from.y}},
                       (Point){exit.to.x, exit.to.y}, follower->sender);
  } else if (exit.to.port == PORT_C) {
    reach = reach_of(&follower->reaches, next->variant, exit.to.color);
  } else if (next->banks & 1U << exit.to.color) {
    reach = follower->in_bank[exit.to.color];
  } else {
    uint32_t mark = *mark_of(follower, exit.to);
    if (!mark) {
      begin_visit(follower, exit.to);
      return;
    }
    if (mark > DONE) reach = follower->reaches.by_number.items[mark - DONE - 1];
    if (mark < visit->lowest) visit->lowest = mark;
  }
  visit->reach = reach_union(&follower->reaches, visit->reach, reach);
}

static const Reach *follow_send(Follower *follower, Arrival start) {
  begin_visit(follower, start);
  for (;;) {
    Visit *visit = &follower->visits.items[follower->visits.count - 1];
    Exit exit;
    if (next_exit(follower, &visit->exits, &exit)) {
      take_exit(follower, visit, exit);
      continue;
    }
    Visit ended = end_visit(follower);
    if (!follower->visits.count) return ended.reach;
    visit--;
    visit->reach = reach_union(&follower->reaches, visit->reach, ended.reach);
    if (ended.lowest < visit->lowest) visit->lowest = ended.lowest;
  }
}

static const Reach **result_of(const Follower *follower, Variant *sender, int color) {
  return follower->to_readers ? &follower->to_readers[listener_of(sender, color)] : &sender->reaches[color];
}

// Returns the colors whose paths do not stay nearby, if asked to look.
static uint32_t follow_tile(Follower *follower, int x, int y, uint32_t colors, bool look) {
  Variant *variant = follower->fabric->grid[y][x]->variant;
  follower->sender = (Point){x, y};
  uint32_t far = 0;
  for (; colors; colors &= colors - 1) {
    Arrival start = {(uint16_t)x, (uint16_t)y, (uint8_t)__builtin_ctz(colors), PORT_C};
    const Reach **result = result_of(follower, variant, start.color);
    *result = reach_union(&follower->reaches, *result, follow_send(follower, start));
    if (look && !stays_nearby(follower, start, 0)) far |= 1U << start.color;
  }
  return far;
}

typedef struct Neighbourhood {
  const Site *sites[PORT_NONE];
  uint32_t far_colors;
} Neighbourhood;

static void follow_all_tiles(Follower *follower) {
  const Fabric *fabric = follower->fabric;
  Table known = {0};
  const Neighbourhood *last = NULL;
  for (int y = 0; y < fabric->height; y++) {
    for (int x = 0; x < fabric->width; x++) {
      const Variant *variant = fabric->grid[y][x]->variant;
      if (!variant || !variant->colors.send) continue;
      const Site *sites[] = {site_at(fabric, x - 1, y), site_at(fabric, x + 1, y), site_at(fabric, x, y + 1),
                             site_at(fabric, x, y - 1), fabric->grid[y][x]};
      if (!last || memcmp((const void *)last->sites, (const void *)sites, sizeof sites) != 0)
        last = table_get(&known, (const void *)sites, sizeof sites);
      if (last) {
        if (last->far_colors) follow_tile(follower, x, y, last->far_colors, false);
        continue;
      }
      Neighbourhood *met = ARENA_NEW(&follower->scratch, Neighbourhood);
      memcpy((void *)met->sites, (const void *)sites, sizeof sites);
      met->far_colors = follow_tile(follower, x, y, variant->colors.send & ~fabric->grid[y][x]->banks, true);
      table_put(&follower->scratch, &known, (const void *)sites, sizeof sites, met);
      last = met;
    }
  }
}

static void follow_messages(Follower *follower, int color) {
  const Reach **all = &follower->in_bank[color];
  VEC_EACH (receiver, follower->fabric->variants)
    if ((*receiver)->banks & 1U << color)
      *all = reach_union(&follower->reaches, *all, reach_of(&follower->reaches, *receiver, color));
  VEC_EACH (sender, follower->fabric->variants)
    if ((*sender)->banks & (*sender)->colors.send & 1U << color) *result_of(follower, *sender, color) = *all;
}

static const Reach *all_on_color(Follower *follower, int color) {
  const Reach **all = &follower->on_color[color];
  if (*all) return *all;
  VEC_EACH (receiver, follower->fabric->variants)
    *all = reach_union(&follower->reaches, *all, reach_of(&follower->reaches, *receiver, color));
  return *all;
}

// For a socket whose painted routes reach no dispatch.
static void reach_if_calling(Follower *follower, Variant *sender, const SocketFacts *socket,
                             const Reach *reach) {
  if (!sender->reaches[socket->color] && makes_calls(&follower->scratch, follower->fabric, socket, reach))
    sender->reaches[socket->color] = reach;
}

// Where routes are written at run time, none can be followed: calls are taken to reach every dispatch on
// their color.
static void reach_by_color(Follower *follower) {
  VEC_EACH (sender, follower->fabric->variants) {
    VEC_EACH (socket, (*sender)->interface.sockets) {
      bool may_call = socket->calls.count || socket->doubtful_calls.count;
      if ((*sender)->interface.routes_at_run_time && may_call && socket->color != NO_INDEX)
        reach_if_calling(follower, *sender, socket, all_on_color(follower, socket->color));
    }
  }
}

// `unfollowed` has the colors that some kernel dispatches, if any kernel writes routes.
static const Reach *follow_host(Follower *follower, Arrival at, uint32_t unfollowed) {
  const Site *site = site_of(follower, at);
  bool is_painted = takes(site, at);
  const Reach *reach = is_painted ? follow_send(follower, at) : NULL;
  bool may_go_on = unfollowed & 1U << at.color && (is_painted || routes_itself(site));
  return !reach && may_go_on ? all_on_color(follower, at.color) : reach;
}

static void find_entrances(Follower *follower, Fabric *fabric, Port side, int color, uint32_t unfollowed) {
  bool is_row = side == PORT_L || side == PORT_R;
  int x = port_dx(side) > 0 ? fabric->width - 1 : 0, y = port_dy(side) > 0 ? fabric->height - 1 : 0;
  const Reach *last = NULL;
  for (int line = 0; line < (is_row ? fabric->height : fabric->width); line++) {
    Arrival at = {(uint16_t)(is_row ? x : line), (uint16_t)(is_row ? line : y), (uint8_t)color, side};
    const Reach *reach = follow_host(follower, at, unfollowed);
    if (reach && reach != last)
      VEC_PUSH(follower->reaches.arena, fabric->entrances, (Entrance){side, color, line, 0, reach});
    if (reach) fabric->entrances.items[fabric->entrances.count - 1].count++;
    last = reach;
  }
}

static void follow_edges(Follower *follower, Fabric *fabric) {
  uint32_t dispatched = 0;
  bool are_routes_written = false;
  VEC_EACH (variant, fabric->variants) {
    dispatched |= (*variant)->colors.dispatch;
    are_routes_written |= (*variant)->interface.routes_at_run_time;
  }
  follower->is_quiet = true;
  for (Port side = PORT_L; dispatched && side < PORT_C; side++)
    for (int color = 0; color < COLOR_COUNT; color++)
      find_entrances(follower, fabric, side, color, are_routes_written ? dispatched : 0);
}

// A wire may lead from any port to any other, and only the run knows which. So calls that reach no dispatch
// inside the fabric are taken to reach every one that a port does.
static void reach_through_wires(Follower *follower) {
  const Reach *from_ports = NULL;
  VEC_EACH (entrance, follower->fabric->entrances)
    from_ports = reach_union(&follower->reaches, from_ports, entrance->reach);
  VEC_EACH (sender, follower->fabric->variants)
    VEC_EACH (socket, (*sender)->interface.sockets)
      if (socket->color != NO_INDEX) reach_if_calling(follower, *sender, socket, from_ports);
}

static void follow_kernels(Follower *follower) {
  for (unsigned bank = 0; bank < MESSAGE_BANKS; bank++)
    follow_messages(follower, (int)message_bank_color(bank));
  follow_all_tiles(follower);
}

const Reach **follow_to_readers(Paint *paint, const Fabric *fabric, const Variant *const *readers) {
  Follower follower = {.fabric = fabric,
                       .reaches = {.arena = paint->arena, .readers = readers},
                       .is_quiet = true,
                       .to_readers =
                           ARENA_ARRAY(paint->arena, const Reach *, fabric->variants.count *COLOR_COUNT)};
  follow_kernels(&follower);
  arena_free(&follower.scratch);
  return follower.to_readers;
}

void follow_routes(Paint *paint, Fabric *fabric) {
  Follower follower = {
      .fabric = fabric, .reaches.arena = paint->arena, .report = {.paint = paint, .fabric = fabric}};
  follow_kernels(&follower);
  reach_by_color(&follower);
  follow_edges(&follower, fabric);
  if (paint->options->host) reach_through_wires(&follower);
  arena_free(&follower.scratch);
  route_report_print(&follower.report);
}
