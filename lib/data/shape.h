// The shapes of arrays of words, and copies between one order of their axes and another.
#pragma once

#include "base/text.h"

// NumPy's limit, and one more for the words of an element.
enum { SHAPE_MAX_RANK = 64 + 1 };

// Outermost first. Stepping along an axis moves by its stride in the *strided* array; the *packed* array has
// the same words one after another.
typedef struct Shape {
  size_t rank;
  uint64_t sizes[SHAPE_MAX_RANK], strides[SHAPE_MAX_RANK];
} Shape;

void shape_add(Shape *shape, uint64_t size, uint64_t stride);
uint64_t shape_count(const Shape *shape);
Shape shape_without_ones(const Shape *shape);
// As Python writes it: `()`, `(4,)`, `(4, 6)`.
const char *shape_string(const Shape *shape, Arena *arena);

// Each returns its argument if the two orders are the same, and a copy otherwise.
const uint16_t *shape_pack(const Shape *shape, Arena *arena, const uint16_t *strided);
const uint16_t *shape_unpack(const Shape *shape, Arena *arena, const uint16_t *packed);
