// Finds a built-in by its name.
#include "syntax/builtins.h"

#include <string.h>

const TungstenBuiltin tungsten_builtins[BUILTIN_COUNT] = {
#define BUILTIN(id, name, kind, ...) {BUILTIN_##id, name, BUILTIN_##kind, __VA_ARGS__},
#include "syntax/builtins.def"
#undef BUILTIN
};

const TungstenBuiltin *builtin_spelled(BuiltinKind kind, const char *name, size_t length) {
  for (const TungstenBuiltin *row = tungsten_builtins; row < tungsten_builtins + BUILTIN_COUNT; row++)
    if (row->kind == kind && strlen(row->name) == length && !memcmp(row->name, name, length)) return row;
  return NULL;
}

const TungstenBuiltin *builtin_named(BuiltinKind kind, const char *name) {
  return builtin_spelled(kind, name, strlen(name));
}
