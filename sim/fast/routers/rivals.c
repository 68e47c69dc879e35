// Finds rivals, and gives each stage its own.
#include "fast/routers/rivals.h"

enum { LINK_COUNT = PORT_C };

// The outputs to which it may send what comes from a port, in any of its positions.
static unsigned outputs_from(const Route *route, Port port) {
  unsigned outputs = route_is_by_header(route) ? crossbar_turns(port) : 0;
  for (int i = 0; i < route->position_count; i++)
    if (position_input(route->positions[i]) == port) outputs |= position_outputs(route->positions[i]);
  return outputs;
}

Rivals rivals_among(const Route *const routes[COLOR_COUNT]) {
  Rivals rivals = {0};
  uint32_t users[LINK_COUNT][PORT_NONE] = {0}; // the colors on each link, by their input port
  for (int color = 0; color < COLOR_COUNT; color++)
    for (Port port = PORT_L; routes[color] && port < PORT_NONE; port++)
      for (unsigned links = outputs_from(routes[color], port) & LINK_OUTPUTS; links; links &= links - 1)
        users[__builtin_ctz(links)][port] |= 1U << color;
  for (int link = 0; link < LINK_COUNT; link++) {
    for (int port = 0; port < PORT_NONE; port++) {
      for (uint32_t colors = users[link][port]; colors; colors &= colors - 1)
        for (int other = 0; other < PORT_NONE; other++)
          if (other != port) rivals.of[__builtin_ctz(colors)] |= users[link][other] & ~(colors & -colors);
    }
  }
  return rivals;
}

const Rivals *rivals_painted(const FastBand *fast, uint32_t tile) {
  const Layout *layout = fast->band.layout;
  return &fast->layout->rivals[layout_painted(layout, tile) - layout->painted];
}

static void set_rivals(FastBand *fast, Router *router, const Rivals *rivals) {
  for (int color = 0; color < COLOR_COUNT; color++)
    if (rivals->of[color] || router->stages[color])
      fast_stage(router_stage(&fast->band, router, (uint8_t)color))->rivals = rivals->of[color];
}

void rivals_set_painted(FastBand *fast, Router *router) {
  set_rivals(fast, router, rivals_painted(fast, router->tile));
}

void rivals_update(FastBand *fast, Router *router) {
  const Route *routes[COLOR_COUNT];
  router_list_routes(&fast->band, router, routes);
  Rivals rivals = rivals_among(routes);
  set_rivals(fast, router, &rivals);
}

uint32_t rivals_of_any(const Router *router, uint32_t colors) {
  uint32_t rivals = 0;
  for (; colors; colors &= colors - 1) rivals |= fast_stage(router->stages[__builtin_ctz(colors)])->rivals;
  return rivals;
}
