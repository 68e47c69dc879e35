// What the element instructions compute, for the simulator and for constant folding.
#pragma once

#include "float/float.h"
#include "isa/isa.h"

// One element. `c` is the operand s, or the old d in FORM_ACCUMULATE. Values have zeros above their width.
// The caller deals with an integer divisor of 0.
uint32_t isa_compute(Opcode opcode, Rounding rounding, uint32_t a, uint32_t b, uint32_t c);

// Elements `stride` words apart. A stride of 0 repeats one element.
typedef struct Run {
  uint16_t *at;
  ptrdiff_t stride;
} Run;

typedef struct Elements {
  Run d, a, b;
  size_t count;
  uint32_t s;
  Rounding rounding;
} Elements;

// Gives what `count` calls of isa_compute would in order, however the runs overlap.
typedef void ElementLoop(const Elements *elements);

// The host's fastest loop for an opcode, or the portable one. See host.h.
ElementLoop *isa_element_loop(Opcode opcode, bool portable);
