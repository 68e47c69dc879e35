// Values and types as text, in gdb's forms.
#pragma once

#include "source/expression.h"

enum { USUALLY_SHOWN = 200 };

// `{x = 1.5, n = {0 <repeats 16 times>}}`. After `most` numbers, the rest is `...`.
const char *show_value(Arena *arena, const Sight *sight, Value value, bool is_hex, size_t most);
// `sp[2][4]`
const char *show_type(Arena *arena, const Code *code, Value value);

typedef VEC(int32_t) EntryList;
// The names that the frame's own function has declared and not hidden, the earliest first.
EntryList frame_locals(Arena *arena, const Code *code, const StackFrame *frame);
// The top-level names.
EntryList code_globals(Arena *arena, const Code *code);
