// The work of the tools that check an image and pass it on.
#pragma once

#include "tool.h"

// Writes the image to the file that the term `key` names.
bool copy_image(Tool *tool, const char *key);
// A table of the words that each kernel uses.
const char *memory_table(Tool *tool);
// Serves `image=`, `map=`, `note=` and `out=`, for milink and weight.
bool serve_link_terms(Tool *tool);

extern const TermSpec link_terms[];
