// Finds rivals, and the colors that go in lockstep.
#include "fast/routers/pacing.h"

// The outputs to which it may send what comes from a port, in any of its positions.
static unsigned outputs_from(const Route *route, Port port) {
  unsigned outputs = route_is_by_header(route) ? crossbar_turns(port) : 0;
  for (int i = 0; i < route->position_count; i++)
    if (position_input(route->positions[i]) == port) outputs |= position_outputs(route->positions[i]);
  return outputs;
}

uint32_t colors_with_rivals(const Painted *painted) {
  uint32_t users[PORT_C][PORT_NONE] = {0}, rivalled = 0; // the colors on each link, by their input port
  for (int color = 0; color < COLOR_COUNT; color++)
    for (Port port = PORT_L; painted->routes[color] && port < PORT_NONE; port++)
      for (unsigned links = outputs_from(painted->routes[color], port) & LINK_OUTPUTS; links;
           links &= links - 1)
        users[__builtin_ctz(links)][port] |= 1U << color;
  for (Port link = PORT_L; link < PORT_C; link++)
    for (Port port = PORT_L; port < PORT_NONE; port++)
      for (uint32_t colors = users[link][port]; colors; colors &= colors - 1)
        for (Port other = PORT_L; other < PORT_NONE; other++)
          if (other != port && users[link][other] & ~(colors & -colors)) rivalled |= colors & -colors;
  return rivalled;
}

uint32_t colors_in_lockstep(const FastLayout *fast_layout, const Layout *layout) {
  const Image *image = layout->image;
  for (size_t i = 0; i < image->kernels.count; i++)
    if (fast_layout->programs[i].reroutes) return UINT32_MAX;
  uint32_t colors = 0;
  for (size_t i = 0; i < image->route_sets.count; i++) {
    colors |= fast_layout->rivalled[i];
    VEC_EACH (route, image->route_sets.items[i].routes)
      colors |= (uint32_t)(route->position_count > 1) << route->color;
  }
  return colors;
}

bool needs_lockstep(const FastBand *fast, const Stage *stage) {
  if (stage->crossbar) return !is_left_alone(fast, stage->router->tile, stage->color);
  return fast->caution.any_tile_reroutes ||
         (fast->layout->lockstep_colors | fast->caution.routed_colors) >> stage->color & 1;
}
