// A *terminal* is a named set of tiles with a color, and a *transport* asks for paths from one terminal to
// another. Neither can be routed until the layout is final, so a region carries them as *marks*. A terminal
// keeps its tiles as they lay at the call, and a transform that each later move or flip updates. Each `name`
// round it adds a *qualifier*: after `name(r 'left)`, the terminal `out` also answers to `left.out`.
//
// A transport is *tied* to its terminals by the first union that holds both. From then on it has its own copy
// of them, so if that region is repeated, each copy of the transport joins the terminals of its own copy. One
// that is still loose at the end is an error.
#include "layout/terminal.h"

#include "syntax/syntax.h"

#include <string.h>

enum { STEPS_PER_MARK = 8 };

const Marks *marks_of_terminal(Paint *paint, const char *name, int color, Points points) {
  Marks *marks = ARENA_NEW(paint->arena, Marks);
  VEC_PUSH(
      paint->arena, marks->terminals,
      (Terminal){
          .call = paint->call, .name = name, .color = color, .points = points, .transform.scale = {1, 1}});
  paint_charge(paint, paint->call, (size_t)4 * STEPS_PER_MARK);
  return marks;
}

const Marks *marks_of_transport(Paint *paint, const char *from, const char *to) {
  Marks *marks = ARENA_NEW(paint->arena, Marks);
  VEC_PUSH(paint->arena, marks->transports, (Transport){.call = paint->call, .from = from, .to = to});
  paint_charge(paint, paint->call, (size_t)4 * STEPS_PER_MARK);
  return marks;
}

static void add_marks(Paint *paint, Marks *to, const Marks *from) {
  paint_charge(paint, paint->call, STEPS_PER_MARK * (8 + from->terminals.count + from->transports.count));
  VEC_EACH (terminal, from->terminals) VEC_PUSH(paint->arena, to->terminals, *terminal);
  VEC_EACH (transport, from->transports) VEC_PUSH(paint->arena, to->transports, *transport);
}

static Marks *copy_marks(Paint *paint, const Marks *marks) {
  Marks *copy = ARENA_NEW(paint->arena, Marks);
  add_marks(paint, copy, marks);
  return copy;
}

const Marks *marks_join(Paint *paint, const Marks *a, const Marks *b) {
  if (!a || !b) return a ? a : b;
  Marks *both = copy_marks(paint, a);
  add_marks(paint, both, b);
  return both;
}

static Point transform_point(Transform transform, Point point) {
  return (Point){point.x * transform.scale.x + transform.offset.x,
                 point.y * transform.scale.y + transform.offset.y};
}

static Terminals transform_terminals(Paint *paint, Terminals terminals, Transform transform) {
  paint_charge(paint, paint->call, STEPS_PER_MARK * terminals.count);
  if (!terminals.count) return terminals;
  terminals.items = arena_copy(paint->arena, terminals.items, terminals.count * sizeof(Terminal));
  terminals.capacity = terminals.count;
  VEC_EACH (terminal, terminals) {
    Transform *own = &terminal->transform;
    own->scale = (Point){own->scale.x * transform.scale.x, own->scale.y * transform.scale.y};
    // With no points there is no box to keep the offset within bounds.
    if (terminal->points.count) own->offset = transform_point(transform, own->offset);
  }
  return terminals;
}

const Marks *marks_transform(Paint *paint, const Marks *marks, Transform transform) {
  if (!marks) return NULL;
  Marks *moved = copy_marks(paint, marks);
  moved->terminals = transform_terminals(paint, moved->terminals, transform);
  VEC_EACH (transport, moved->transports) {
    transport->sources = transform_terminals(paint, transport->sources, transform);
    transport->sinks = transform_terminals(paint, transport->sinks, transform);
  }
  return moved;
}

const Marks *marks_name(Paint *paint, const Marks *marks, const char *name) {
  if (!marks) return NULL;
  Marks *named = copy_marks(paint, marks);
  VEC_EACH (terminal, named->terminals) {
    Qualifier qualifier = {name, terminal->qualifiers};
    terminal->qualifiers = paint_intern(paint, &qualifier, sizeof qualifier);
  }
  return named;
}

// A reference is the terminal's name, after any of its qualifiers, in order.
static bool answers_to(Paint *paint, const Terminal *terminal, const char *reference) {
  for (const Qualifier *qualifier = terminal->qualifiers; qualifier; qualifier = qualifier->inner) {
    paint_charge(paint, paint->call, 1);
    size_t length = strlen(qualifier->name);
    if (string_starts_with(reference, qualifier->name) && reference[length] == '.') reference += length + 1;
  }
  return string_equal(reference, terminal->name);
}

static Terminals find_terminals(Paint *paint, const Marks *marks, const char *reference) {
  Terminals found = {0};
  paint_charge(paint, paint->call, marks->terminals.count);
  VEC_EACH (terminal, marks->terminals) {
    if (!answers_to(paint, terminal, reference)) continue;
    paint_charge(paint, paint->call, STEPS_PER_MARK);
    VEC_PUSH(paint->arena, found, *terminal);
  }
  return found;
}

// One that is not a copy of the first, or NULL.
static const Terminal *odd_one_out(const Terminals *terminals) {
  VEC_EACH (terminal, *terminals) {
    const Terminal *first = terminals->items;
    if (terminal->call != first->call || terminal->qualifiers != first->qualifiers ||
        terminal->color != first->color)
      return terminal;
  }
  return NULL;
}

const Marks *marks_connect(Paint *paint, const Marks *marks) {
  if (!marks || !marks->transports.count) return marks;
  Marks *connected = copy_marks(paint, marks);
  VEC_EACH (transport, connected->transports) {
    if (transport->sources.count) continue;
    Terminals sources = find_terminals(paint, marks, transport->from),
              sinks = find_terminals(paint, marks, transport->to);
    if (!sources.count || !sinks.count || odd_one_out(&sources) || odd_one_out(&sinks)) continue;
    transport->sources = sources;
    transport->sinks = sinks;
  }
  return connected;
}

static const char *full_name(Arena *arena, const Terminal *terminal) {
  return terminal->qualifiers ? arena_printf(arena, "%s.%s", terminal->qualifiers->name, terminal->name)
                              : terminal->name;
}

void report_loose_transport(Paint *paint, const Marks *marks, const Transport *transport) {
  Terminals found = find_terminals(paint, marks, transport->from);
  const char *reference = found.count && !odd_one_out(&found) ? transport->to : transport->from;
  found = find_terminals(paint, marks, reference);
  const Terminal *other = odd_one_out(&found);
  if (found.count && other) {
    Diagnostic error = diagnostic_error(
        CODE_CANNOT_ROUTE, transport->call->at,
        "cannot route: terminal `%s` is ambiguous; give its regions different names", reference);
    diagnostic_note(&error, found.items->call->at, "it may be `%s`", full_name(paint->arena, found.items));
    diagnostic_note(&error, other->call->at, "or `%s`", full_name(paint->arena, other));
    paint_fail_with(paint, &error);
  }
  Nearest nearest = {.word = reference};
  VEC_EACH (terminal, marks->terminals) nearest_offer(&nearest, full_name(paint->arena, terminal));
  paint_fail(paint, CODE_CANNOT_ROUTE, transport->call->at,
             "cannot route: terminal `%s` is not declared in the layout%s", reference,
             nearest.best ? arena_printf(paint->arena, "; did you mean `%s`?", nearest.best) : "");
}

Points terminals_points(Paint *paint, const Terminals *terminals) {
  Points points = {0};
  VEC_EACH (terminal, *terminals) {
    paint_charge(paint, paint->call, 2 * terminal->points.count);
    VEC_EACH (point, terminal->points)
      VEC_PUSH(paint->arena, points, transform_point(terminal->transform, *point));
  }
  return points;
}
