// JSON as text in an arena.
#pragma once

#include "base/arena.h"

#include <jansson.h>

// Releases `value`.
const char *json_to_text(Arena *arena, json_t *value);
// A path need not be UTF-8, and JSON must be: other bytes become `?`. NULL gives null.
json_t *json_path(Arena *arena, const char *path);
