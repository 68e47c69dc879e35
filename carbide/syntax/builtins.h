// The names that Tungsten has without a declaration: types, functions, and the methods of arrays.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef enum BuiltinKind {
  BUILTIN_TYPE,     // a reserved word
  BUILTIN_FUNCTION, // a function of the user's own with that name wins
  BUILTIN_METHOD,   // as in `a.slice(1, 3)`; it may take a dimension's number after its own arguments
} BuiltinKind;

typedef enum BuiltinId {
#define BUILTIN(id, ...) BUILTIN_##id,
#include "syntax/builtins.def"
#undef BUILTIN
  BUILTIN_COUNT
} BuiltinId;

enum { ANY_ARGUMENTS = -1 };

typedef struct TungstenBuiltin {
  BuiltinId id;
  const char *name;
  BuiltinKind kind;
  bool is_extension;      // ours and not the vendor's, so `portable` warns of it
  int arguments;          // how many, or ANY_ARGUMENTS
  const char *parameters; // as the manual writes them
} TungstenBuiltin;

extern const TungstenBuiltin tungsten_builtins[BUILTIN_COUNT];

// NULL if there is none of this kind. `name` need not be terminated.
const TungstenBuiltin *builtin_spelled(BuiltinKind kind, const char *name, size_t length);
const TungstenBuiltin *builtin_named(BuiltinKind kind, const char *name);
