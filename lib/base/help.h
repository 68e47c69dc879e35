// A tool's help and manual page, written from its table of terms.
#pragma once

#include "base/terms.h"

// The terms that every tool has. Ends with a NULL key.
extern const TermSpec COMMON_TERMS[];

// The term as one would type it, such as `image=FILE`.
const char *help_term_form(Arena *arena, const TermSpec *term);
void help_print(Arena *arena, const ToolSpec *tool);
void help_print_manual(Arena *arena, const ToolSpec *tool);
