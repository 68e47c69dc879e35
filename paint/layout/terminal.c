// A *terminal* is a named set of tiles with a color, and a *transport* asks for paths from one terminal to
// another. Neither can be routed until the layout is final, so a region carries them as *marks*. A terminal
// keeps its tiles as they lay at the call, and a transform that each later move or flip updates. Each `name`
// round it adds a *qualifier*: after `name(r 'left)`, the terminal `out` also answers to `left.out`.
//
// A transport is *tied* to its terminals by the first union that holds both. From then on it has its own copy
// of them, so if that region is repeated, each copy of the transport joins the terminals of its own copy. One
// that is still loose at the end is an error.
//
// A region may grow a row at a time, to thousands of marks. So a move changes only the *frame* that they all
// share, and a join shares the marks of the larger side and brings only those of the smaller into its frame.
#include "layout/terminal.h"

#include "syntax/syntax.h"

#include <string.h>

enum { STEPS_PER_MARK = 8, POINTERS_PER_STEP = 2, FEW_LOOSE = 4 };

static const Transform IDENTITY = {.scale = {1, 1}};

static Point transform_point(Transform transform, Point point) {
  return (Point){point.x * transform.scale.x + transform.offset.x,
                 point.y * transform.scale.y + transform.offset.y};
}

static Transform transform_then(Transform first, Transform second) {
  return (Transform){{first.scale.x * second.scale.x, first.scale.y * second.scale.y},
                     transform_point(second, first.offset)};
}

static Transform transform_inverse(Transform transform) {
  return (Transform){transform.scale,
                     {-transform.offset.x * transform.scale.x, -transform.offset.y * transform.scale.y}};
}

// A mark, or a set of them, is never changed once it is kept.
static void *keep(Paint *paint, const void *mark, size_t size) {
  paint_charge(paint, paint->call, STEPS_PER_MARK);
  return arena_copy(paint->arena, mark, size);
}

// It has room for these, and none yet.
static Marks *marks_new(Paint *paint, Transform frame, size_t terminals, size_t transports) {
  paint_charge(paint, paint->call, (terminals + transports) / POINTERS_PER_STEP);
  Marks marks = {.terminals = {ARENA_ARRAY(paint->arena, const Terminal *, terminals), 0, terminals},
                 .transports = {ARENA_ARRAY(paint->arena, const Transport *, transports), 0, transports},
                 .frame = frame};
  return keep(paint, &marks, sizeof marks);
}

const Marks *marks_of_terminal(Paint *paint, const char *name, int color, Points points) {
  Marks *marks = marks_new(paint, IDENTITY, 1, 0);
  Terminal terminal = {
      .call = paint->call, .name = name, .color = color, .points = points, .transform = IDENTITY};
  VEC_PUSH(paint->arena, marks->terminals, keep(paint, &terminal, sizeof terminal));
  return marks;
}

const Marks *marks_of_transport(Paint *paint, const char *from, const char *to) {
  Marks *marks = marks_new(paint, IDENTITY, 0, 1);
  Transport transport = {.call = paint->call, .from = from, .to = to};
  VEC_PUSH(paint->arena, marks->transports, keep(paint, &transport, sizeof transport));
  marks->loose = 1;
  return marks;
}

// `change` is NULL if the frame is the same.
static void add_terminals(Paint *paint, Terminals *to, const Terminals *from, const Transform *change) {
  VEC_EACH (each, *from) {
    Terminal *moved = NULL;
    // With no points there is no box to keep the offset within bounds.
    if (change && (*each)->points.count) {
      moved = keep(paint, *each, sizeof **each);
      moved->transform = transform_then(moved->transform, *change);
    }
    VEC_PUSH(paint->arena, *to, moved ? moved : *each);
  }
}

static const Transport *moved_transport(Paint *paint, const Transport *transport, const Transform *change) {
  if (!change || !transport->sources.count) return transport;
  Transport moved = {.call = transport->call, .from = transport->from, .to = transport->to};
  add_terminals(paint, &moved.sources, &transport->sources, change);
  add_terminals(paint, &moved.sinks, &transport->sinks, change);
  return keep(paint, &moved, sizeof moved);
}

static void add_marks(Paint *paint, Marks *to, const Marks *from) {
  Transform between = transform_then(from->frame, transform_inverse(to->frame));
  const Transform *change = memcmp(&between, &IDENTITY, sizeof between) == 0 ? NULL : &between;
  add_terminals(paint, &to->terminals, &from->terminals, change);
  VEC_EACH (transport, from->transports)
    VEC_PUSH(paint->arena, to->transports, moved_transport(paint, *transport, change));
  to->loose += from->loose;
}

const Marks *marks_join(Paint *paint, const Marks *a, const Marks *b) {
  if (!a || !b) return a ? a : b;
  const Marks *larger = a->terminals.count < b->terminals.count ? b : a;
  Marks *both = marks_new(paint, larger->frame, a->terminals.count + b->terminals.count,
                          a->transports.count + b->transports.count);
  add_marks(paint, both, a);
  add_marks(paint, both, b);
  return both;
}

const Marks *marks_transform(Paint *paint, const Marks *marks, Transform transform) {
  if (!marks) return NULL;
  Marks *moved = keep(paint, marks, sizeof *marks);
  moved->frame = transform_then(marks->frame, transform);
  return moved;
}

const Marks *marks_name(Paint *paint, const Marks *marks, const char *name) {
  if (!marks) return NULL;
  Marks *named = marks_new(paint, marks->frame, marks->terminals.count, 0);
  named->transports = marks->transports;
  named->loose = marks->loose;
  VEC_EACH (each, marks->terminals) {
    Terminal *terminal = keep(paint, *each, sizeof **each);
    Qualifier qualifier = {name, terminal->qualifiers};
    terminal->qualifiers = paint_intern(paint, &qualifier, sizeof qualifier);
    VEC_PUSH(paint->arena, named->terminals, terminal);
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

static Terminals find_terminals(Paint *paint, const Terminals *among, const char *reference) {
  Terminals found = {0};
  paint_charge(paint, paint->call, among->count);
  VEC_EACH (terminal, *among) {
    if (!answers_to(paint, *terminal, reference)) continue;
    paint_charge(paint, paint->call, 2);
    VEC_PUSH(paint->arena, found, *terminal);
  }
  return found;
}

// One that is not a copy of the first, or NULL.
static const Terminal *odd_one_out(const Terminals *terminals) {
  VEC_EACH (each, *terminals) {
    const Terminal *first = terminals->items[0], *terminal = *each;
    if (terminal->call != first->call || terminal->qualifiers != first->qualifiers ||
        terminal->color != first->color)
      return terminal;
  }
  return NULL;
}

// An index lists the terminals by each *word* of their names and qualifiers, a word being what lies between
// dots. One that answers to a reference has all of its words, so only those with its rarest word need to be
// asked.
static void index_words(Paint *paint, Table *by_word, const char *word, const Terminal *terminal) {
  for (size_t length;; word += length + 1) {
    length = strcspn(word, ".");
    Terminals *having = table_get(by_word, word, length);
    paint_charge(paint, paint->call, having ? 2 : 2 * STEPS_PER_MARK + length / sizeof word);
    if (!having) table_put(paint->arena, by_word, word, length, having = ARENA_NEW(paint->arena, Terminals));
    if (!having->count || having->items[having->count - 1] != terminal)
      VEC_PUSH(paint->arena, *having, terminal);
    if (!word[length]) return;
  }
}

static Table index_terminals(Paint *paint, const Marks *marks) {
  Table by_word = {0};
  VEC_EACH (terminal, marks->terminals) {
    index_words(paint, &by_word, (*terminal)->name, *terminal);
    for (const Qualifier *qualifier = (*terminal)->qualifiers; qualifier; qualifier = qualifier->inner)
      index_words(paint, &by_word, qualifier->name, *terminal);
  }
  return by_word;
}

// Without an index, that is all of them.
static Terminals candidates(const Marks *marks, const Table *by_word, const char *word) {
  Terminals fewest = marks->terminals;
  for (size_t length; by_word->count; word += length + 1) {
    length = strcspn(word, ".");
    const Terminals *having = table_get(by_word, word, length);
    if (!having) return (Terminals){0};
    if (having->count < fewest.count) fewest = *having;
    if (!word[length]) break;
  }
  return fewest;
}

// NULL if its terminals are not both here, or a reference could mean two.
static const Transport *tie(Paint *paint, const Marks *marks, const Table *by_word, const Transport *loose) {
  Transport tied = *loose;
  Terminals sources = candidates(marks, by_word, tied.from), sinks = candidates(marks, by_word, tied.to);
  if (!sources.count || !sinks.count) return NULL;
  tied.sources = find_terminals(paint, &sources, tied.from);
  tied.sinks = find_terminals(paint, &sinks, tied.to);
  bool is_clear =
      tied.sources.count && tied.sinks.count && !odd_one_out(&tied.sources) && !odd_one_out(&tied.sinks);
  return is_clear ? keep(paint, &tied, sizeof tied) : NULL;
}

const Marks *marks_connect(Paint *paint, const Marks *marks) {
  if (!marks || !marks->loose || !marks->terminals.count) return marks;
  Table by_word = marks->loose > FEW_LOOSE ? index_terminals(paint, marks) : (Table){0};
  Marks *connected = marks_new(paint, marks->frame, 0, marks->transports.count);
  connected->terminals = marks->terminals;
  VEC_EACH (transport, marks->transports) {
    const Transport *tied =
        (*transport)->sources.count ? *transport : tie(paint, marks, &by_word, *transport);
    VEC_PUSH(paint->arena, connected->transports, tied ? tied : *transport);
    connected->loose += !tied;
  }
  return connected;
}

static const char *full_name(Arena *arena, const Terminal *terminal) {
  return terminal->qualifiers ? arena_printf(arena, "%s.%s", terminal->qualifiers->name, terminal->name)
                              : terminal->name;
}

void report_loose_transport(Paint *paint, const Marks *marks, const Transport *transport) {
  Terminals found = find_terminals(paint, &marks->terminals, transport->from);
  const char *reference = found.count && !odd_one_out(&found) ? transport->to : transport->from;
  found = find_terminals(paint, &marks->terminals, reference);
  const Terminal *other = odd_one_out(&found);
  if (found.count && other) {
    Diagnostic error = diagnostic_error(
        CODE_CANNOT_ROUTE, transport->call->at,
        "cannot route: terminal `%s` is ambiguous; give its regions different names", reference);
    diagnostic_note(&error, found.items[0]->call->at, "it may be `%s`",
                    full_name(paint->arena, found.items[0]));
    diagnostic_note(&error, other->call->at, "or `%s`", full_name(paint->arena, other));
    paint_fail_with(paint, &error);
  }
  Nearest nearest = {.word = reference};
  VEC_EACH (terminal, marks->terminals) nearest_offer(&nearest, full_name(paint->arena, *terminal));
  paint_fail(paint, CODE_CANNOT_ROUTE, transport->call->at,
             "cannot route: terminal `%s` is not declared in the layout%s", reference,
             nearest.best ? arena_printf(paint->arena, "; did you mean `%s`?", nearest.best) : "");
}

Points terminals_points(Paint *paint, const Marks *marks, const Terminals *terminals) {
  Points points = {0};
  VEC_EACH (terminal, *terminals) {
    paint_charge(paint, paint->call, 2 * (*terminal)->points.count);
    VEC_EACH (point, (*terminal)->points)
      VEC_PUSH(paint->arena, points,
               transform_point(marks->frame, transform_point((*terminal)->transform, *point)));
  }
  return points;
}
