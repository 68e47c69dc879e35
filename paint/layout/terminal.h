// Terminals and transports, as marks that a region carries through its moves, flips and copies.
#pragma once

#include "layout/tile.h"

typedef VEC(Point) Points;

// A point p goes to p * scale + offset, each scale being 1 or -1.
typedef struct Transform {
  Point scale, offset;
} Transform;

// The names that `name` has given to regions round a terminal, outermost first.
typedef struct Qualifier {
  const char *name;
  const struct Qualifier *inner;
} Qualifier;

typedef struct Terminal {
  const PaintNode *call;
  const char *name;
  const Qualifier *qualifiers;
  int color;
  Points points;       // as they lay at the call
  Transform transform; // from there to the frame of its Marks
} Terminal;

typedef VEC(const Terminal *) Terminals;

typedef struct Transport {
  const PaintNode *call;
  const char *from, *to;
  Terminals sources, sinks; // empty until it is in one region with both; several are copies, in order
} Transport;

typedef struct Marks {
  Terminals terminals;
  VEC(const Transport *) transports;
  size_t loose;    // how many of the transports are not tied
  Transform frame; // from the frame in which the terminals lie to that of the region
} Marks;

const Marks *marks_of_terminal(Paint *paint, const char *name, int color, Points points);
const Marks *marks_of_transport(Paint *paint, const char *from, const char *to);

// These take NULL for no marks.
const Marks *marks_join(Paint *paint, const Marks *a, const Marks *b);
const Marks *marks_transform(Paint *paint, const Marks *marks, Transform transform);
const Marks *marks_name(Paint *paint, const Marks *marks, const char *name);
// Ties each transport to its terminals, if they are here, so that copies of the region each keep their own.
const Marks *marks_connect(Paint *paint, const Marks *marks);

// Fails with the reason that a transport is still not tied.
_Noreturn void report_loose_transport(Paint *paint, const Marks *marks, const Transport *transport);
// The terminals are among those of `marks`.
Points terminals_points(Paint *paint, const Marks *marks, const Terminals *terminals);
