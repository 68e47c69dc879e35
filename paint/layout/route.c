// Reading, printing and combining routes.
#include "layout/route.h"

#include <ctype.h>
#include <string.h>

// Skips blanks, and then `word` if it is next.
static bool take(const char **cursor, const char *word) {
  while (isspace((unsigned char)**cursor)) ++*cursor;
  if (!string_starts_with(*cursor, word)) return false;
  *cursor += strlen(word);
  return true;
}

static unsigned take_ports(const char **cursor) {
  unsigned ports = 0;
  take(cursor, "");
  for (const char *letter; **cursor && (letter = strchr(PORT_LETTERS, **cursor)); ++*cursor)
    ports |= 1U << (letter - PORT_LETTERS);
  return ports;
}

static RouteProblem parse_position(RouteText *text, const char **cursor) {
  Wiring *route = &text->route;
  int index = route->position_count;
  if (index == SWITCH_POSITIONS)
    return (RouteProblem){CODE_TOO_MANY_POSITIONS, "too many positions: a switch has at most 4"};
  unsigned inputs = take_ports(cursor);
  if (take(cursor, "|")) {
    text->input_edges[index] = (uint8_t)inputs;
    inputs = take_ports(cursor);
  }
  if (inputs & (inputs - 1))
    return (RouteProblem){CODE_SYNTAX_ERROR,
                          "syntax error: a route has one input; to merge, use a switch, as in [L>C; R>C]"};
  bool swaps = take(cursor, "X");
  if (!swaps && !take(cursor, ">"))
    return (RouteProblem){
        CODE_SYNTAX_ERROR,
        "syntax error: expected a position such as `L>CR`, or `ring`, `pop=adv` or `pop=always`"};
  if (index && swaps != route->swaps)
    return (RouteProblem){CODE_NOT_SUPPORTED, "a switch with both `X` and `>` positions is not supported"};
  route->swaps = swaps;
  route->positions[index] = position_of(inputs ? (Port)__builtin_ctz(inputs) : PORT_NONE, take_ports(cursor));
  if (take(cursor, "|")) text->output_edges[index] = (uint8_t)take_ports(cursor);
  if ((text->input_edges[index] | text->output_edges[index]) & 1U << PORT_C)
    return (RouteProblem){CODE_SYNTAX_ERROR, "syntax error: a region's edges are L, R, U and D"};
  route->position_count++;
  return (RouteProblem){0};
}

static RouteProblem parse_items(RouteText *text, const char **cursor) {
  Wiring *route = &text->route;
  bool starred = false, in_options = false;
  while (!take(cursor, "]")) {
    if (take(cursor, ";")) continue;
    if (take(cursor, "ring")) {
      route->ring = in_options = true;
    } else if (take(cursor, "pop")) {
      if (!take(cursor, "="))
        return (RouteProblem){CODE_SYNTAX_ERROR, "syntax error: expected `pop=adv` or `pop=always`"};
      if (take(cursor, "adv"))
        route->pop = POP_ADVANCE;
      else if (take(cursor, "always"))
        route->pop = POP_ALWAYS;
      else
        return (RouteProblem){CODE_SYNTAX_ERROR, "syntax error: expected `adv` or `always`"};
      in_options = true;
    } else if (in_options) {
      return (RouteProblem){CODE_SYNTAX_ERROR,
                            "syntax error: expected `ring`, `pop=` or `]`; a route's options come last"};
    } else {
      RouteProblem problem = parse_position(text, cursor);
      if (problem.code) return problem;
      if (!take(cursor, "*")) continue;
      if (starred)
        return (RouteProblem){
            CODE_SYNTAX_ERROR,
            "syntax error: only one position can have the `*` that starts the switch there"};
      starred = true;
      route->start = (uint8_t)(route->position_count - 1);
    }
  }
  return (RouteProblem){0};
}

RouteProblem route_parse(RouteText *route, const char *text, size_t *read) {
  const char *cursor = text + 1;
  *route = (RouteText){0};
  RouteProblem problem = parse_items(route, &cursor);
  *read = (size_t)(cursor - text);
  return problem;
}

const char *wiring_text(Arena *arena, const Wiring *wiring) {
  if (wiring_is_by_header(wiring)) return "messages";
  Text text = {.arena = arena};
  for (int i = 0; i < wiring->position_count; i++) {
    uint8_t position = wiring->positions[i];
    text_add(&text, i ? "; " : "[");
    if (position_input(position) != PORT_NONE)
      text_printf(&text, "%c", port_letter(position_input(position)));
    text_add(&text, wiring->swaps ? "X" : ">");
    if (position & 1U << PORT_C) text_add(&text, "C");
    for (Port port = PORT_L; port < PORT_C; port++)
      if (position & 1U << port) text_printf(&text, "%c", port_letter(port));
    if (i && i == wiring->start) text_add(&text, "*");
  }
  if (wiring->pop || wiring->ring) text_add(&text, ";");
  if (wiring->pop) text_add(&text, wiring->pop == POP_ADVANCE ? " pop=adv" : " pop=always");
  text_add(&text, wiring->ring ? " ring]" : "]");
  return text_string(&text);
}

static Port port_mirror(Port port, Direction direction) {
  return (direction == HORIZONTAL ? port_dx(port) : port_dy(port)) ? port_opposite(port) : port;
}

Wiring wiring_mirror(Wiring wiring, Direction direction) {
  for (int i = 0; i < wiring.position_count; i++) {
    unsigned outputs = 0;
    for (Port port = PORT_L; port <= PORT_C; port++)
      if (wiring.positions[i] & 1U << port) outputs |= 1U << port_mirror(port, direction);
    wiring.positions[i] = position_of(port_mirror(position_input(wiring.positions[i]), direction), outputs);
  }
  return wiring;
}

Wiring wiring_clip(Wiring wiring, const RouteText *text, Port edge) {
  unsigned bit = 1U << edge;
  for (int i = 0; i < wiring.position_count; i++) {
    Port input = text->input_edges[i] & bit ? PORT_NONE : position_input(wiring.positions[i]);
    wiring.positions[i] =
        position_of(input, position_outputs(wiring.positions[i]) & ~(text->output_edges[i] & bit));
  }
  return wiring;
}

static bool has_options(const Wiring *wiring) {
  return wiring->position_count > 1 || wiring->ring || wiring->pop;
}

bool wiring_merge(const Wiring *a, const Wiring *b, Wiring *merged) {
  if (wiring_is_by_header(a) != wiring_is_by_header(b)) return false;
  if (!has_options(a) && has_options(b)) return wiring_merge(b, a, merged);
  bool b_is_open = position_input(b->positions[0]) == PORT_NONE || !position_outputs(b->positions[0]);
  if ((has_options(b) || !b_is_open) && (a->position_count != b->position_count || a->start != b->start ||
                                         a->ring != b->ring || a->pop != b->pop))
    return false;
  *merged = *a;
  for (int i = 0; i < a->position_count; i++) {
    uint8_t ours = a->positions[i], theirs = b->positions[b->position_count > 1 ? i : 0];
    Port input = position_input(ours), other_input = position_input(theirs);
    unsigned outputs = position_outputs(ours), other_outputs = position_outputs(theirs);
    if (outputs && other_outputs && outputs != other_outputs) return false;
    if (input == PORT_NONE) {
      input = other_input;
      // The swap goes with the input, and is one for the whole switch.
      if (input != PORT_NONE && a->position_count == 1) merged->swaps = b->swaps;
    }
    if (other_input != PORT_NONE && (input != other_input || merged->swaps != b->swaps)) return false;
    merged->positions[i] = position_of(input, outputs | other_outputs);
  }
  return true;
}
