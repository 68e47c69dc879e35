// Seeded values that favor the edges of each type, and seeded instructions.
#pragma once

#include "isa/isa.h"

typedef struct Sampler {
  uint64_t state;
} Sampler;

uint32_t sample_bits(Sampler *sampler);
uint32_t sample_below(Sampler *sampler, uint32_t limit);
uint32_t sample_value(Sampler *sampler, ScalarType type);
// One that isa_validate accepts.
Instruction sample_instruction(Sampler *sampler, Opcode opcode);
