// The two conversions that jansson leaves to its users.
#include "outputs/json.h"

#include <stdlib.h>

const char *json_to_text(Arena *arena, json_t *value) {
  char *dumped = json_dumps(value, JSON_INDENT(1));
  const char *text = arena_printf(arena, "%s\n", dumped ? dumped : "");
  free(dumped);
  json_decref(value);
  return text;
}

json_t *json_path(Arena *arena, const char *path) {
  json_t *string = path ? json_string(path) : json_null();
  if (string) return string;
  char *plain = arena_strdup(arena, path);
  for (char *c = plain; *c; c++)
    if (*c & 0x80) *c = '?';
  return json_string(plain);
}
