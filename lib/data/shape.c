// Transposes arrays of words, in runs as long as the two orders share.
#include "data/shape.h"

#include <inttypes.h>
#include <string.h>

void shape_add(Shape *shape, uint64_t size, uint64_t stride) {
  shape->sizes[shape->rank] = size;
  shape->strides[shape->rank++] = stride;
}

uint64_t shape_count(const Shape *shape) {
  uint64_t count = 1;
  for (size_t axis = 0; axis < shape->rank; axis++) count *= shape->sizes[axis];
  return count;
}

Shape shape_without_ones(const Shape *shape) {
  Shape result = {0};
  for (size_t axis = 0; axis < shape->rank; axis++)
    if (shape->sizes[axis] != 1) shape_add(&result, shape->sizes[axis], shape->strides[axis]);
  return result;
}

const char *shape_string(const Shape *shape, Arena *arena) {
  Text text = {.arena = arena};
  for (size_t axis = 0; axis < shape->rank; axis++)
    text_printf(&text, "%s%" PRIu64, axis ? ", " : "", shape->sizes[axis]);
  return arena_printf(arena, "(%s%s)", text_string(&text), shape->rank == 1 ? "," : "");
}

static const uint16_t *transpose(const Shape *shape, Arena *arena, const uint16_t *from, bool packing) {
  Shape outer = shape_without_ones(shape);
  uint64_t count = shape_count(shape), run = 1;
  while (outer.rank > 0 && outer.strides[outer.rank - 1] == run) run *= outer.sizes[--outer.rank];
  if (outer.rank == 0 || count == 0) return from;
  uint16_t *to = ARENA_ARRAY(arena, uint16_t, count);
  uint64_t turns[SHAPE_MAX_RANK] = {0}, strided = 0;
  for (uint64_t packed = 0; packed < count; packed += run) {
    memcpy(to + (packing ? packed : strided), from + (packing ? strided : packed), run * sizeof *to);
    for (size_t axis = outer.rank; axis-- > 0;) {
      strided += outer.strides[axis];
      if (++turns[axis] < outer.sizes[axis]) break;
      strided -= outer.strides[axis] * outer.sizes[axis];
      turns[axis] = 0;
    }
  }
  return to;
}

const uint16_t *shape_pack(const Shape *shape, Arena *arena, const uint16_t *strided) {
  return transpose(shape, arena, strided, true);
}

const uint16_t *shape_unpack(const Shape *shape, Arena *arena, const uint16_t *packed) {
  return transpose(shape, arena, packed, false);
}
