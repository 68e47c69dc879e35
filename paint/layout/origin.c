// Records how routes came together, and traces one back to its call.
#include "layout/origin.h"

enum { STEPS_PER_ORIGIN = 5 };

typedef enum OriginKind {
  ORIGIN_CALL,
  ORIGIN_OVERLAY,
  ORIGIN_HFLIP,
  ORIGIN_VFLIP,
  ORIGIN_TRANSPORTS
} OriginKind;

// A region that went into another, and its corner, counted from the other's.
typedef struct Part {
  const Origin *origin;
  const Line *rows;
  int32_t x, y;
} Part;

struct Origin {
  OriginKind kind;
  int32_t length; // the width, or for ORIGIN_VFLIP the height
  union {
    const PaintNode *call;
    const LaidCalls *laid;
  };
  Part first, second;
};

static const Origin *keep(Paint *paint, Origin origin) {
  paint_charge(paint, paint->call, STEPS_PER_ORIGIN);
  return arena_copy(paint->arena, &origin, sizeof origin);
}

const Origin *origin_of_call(Paint *paint) {
  return keep(paint, (Origin){ORIGIN_CALL, .call = paint->call});
}

static Part part_of(const Region *region, Point corner) {
  return (Part){region->origin, region->rows, (int32_t)(region->corner.x - corner.x),
                (int32_t)(region->corner.y - corner.y)};
}

const Origin *origin_of_overlay(Paint *paint, Point corner, const Region *a, const Region *b) {
  Part first = part_of(a, corner), second = part_of(b, corner);
  if (!b->origin && (!a->origin || (!first.x && !first.y))) return a->origin;
  if (!a->origin && !second.x && !second.y) return b->origin;
  // Where all that both hold is from one call, it does not matter which of them has a tile.
  if (a->origin && b->origin && a->origin->kind == ORIGIN_CALL && b->origin->kind == ORIGIN_CALL &&
      a->origin->call == b->origin->call)
    return a->origin;
  return keep(paint, (Origin){ORIGIN_OVERLAY, .first = first, .second = second});
}

const Origin *origin_of_mirror(Paint *paint, const Region *region, Direction direction) {
  if (!region->origin) return NULL;
  bool across = direction == HORIZONTAL;
  return keep(paint, (Origin){across ? ORIGIN_HFLIP : ORIGIN_VFLIP, across ? region->width : region->height,
                              .first.origin = region->origin});
}

const Origin *origin_of_transports(Paint *paint, const Region *region, const LaidCalls *calls) {
  return keep(paint,
              (Origin){ORIGIN_TRANSPORTS, region->width, .laid = calls, .first.origin = region->origin});
}

static const PaintedRoute *route_in(const Part *part, Point at, int color) {
  return tile_route(line_at(line_at(part->rows, at.y - part->y), at.x - part->x), color);
}

static const Part *part_with_route(const Origin *origin, Point at, int color) {
  const PaintedRoute *first = route_in(&origin->first, at, color);
  return route_keeps_its_call(first) || !route_in(&origin->second, at, color) ? &origin->first
                                                                              : &origin->second;
}

const PaintNode *route_call(const Region *region, Point at, int color) {
  at = (Point){at.x - region->corner.x, at.y - region->corner.y};
  const Origin *origin = region->origin;
  while (origin->kind != ORIGIN_CALL) {
    const PaintNode **laid = origin->kind == ORIGIN_TRANSPORTS ? origin->laid->by_color[color] : NULL;
    if (laid && laid[at.y * origin->length + at.x]) return laid[at.y * origin->length + at.x];
    if (origin->kind == ORIGIN_HFLIP) at.x = origin->length - 1 - at.x;
    if (origin->kind == ORIGIN_VFLIP) at.y = origin->length - 1 - at.y;
    const Part *part = origin->kind == ORIGIN_OVERLAY ? part_with_route(origin, at, color) : &origin->first;
    at = (Point){at.x - part->x, at.y - part->y};
    origin = part->origin;
  }
  return origin->call;
}
