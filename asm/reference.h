// The instruction set, described from its table.
#pragma once

#include "base/text.h"
#include "isa/isa.h"

// `fmacs d = a, b, s`
const char *instruction_form(Arena *arena, Opcode opcode);
// Appends the text of docs/instructions.md.
void reference_format(Text *text);
