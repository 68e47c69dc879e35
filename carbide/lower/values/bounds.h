// Offsets as functions of the loops' indexes, and the warning for constant ranges that leave an array.
#pragma once

#include "lower/context.h"

// An offset as `rest` plus a constant multiple of each loop's index, innermost first.
typedef struct OffsetByLoops {
  IrExpr *rest;
  int64_t *strides;
  size_t count;
} OffsetByLoops;

// Over the `count` innermost loops. False if it has no such form.
bool affine_offset(Lower *lower, IrExpr *offset, size_t count, OffsetByLoops *affine);
// Whether the loops' constant ranges keep the index from 0 up to `size`.
bool stays_below(Lower *lower, IrExpr *index, int64_t size);
void check_ranges(Lower *lower, Lowered place);
void add_overrun(Lower *lower, Overrun *overrun);
