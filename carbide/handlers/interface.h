// What a kernel shows to Paint, and what Paint answers. docs/handler-files.md gives the files' form.
#pragma once

#include "base/text.h"
#include "front/unit.h"
#include "image/kernel.h"

typedef struct Signature {
  const char *name;
  Location at;
  VEC(ScalarType) types;
  int id;           // a named handler's task, or NO_INDEX
  int index, scale; // the argument that travels scaled, or NO_INDEX
} Signature;

typedef VEC(Signature *) Signatures;

typedef struct HandlerCall {
  const char *name;
  size_t arguments;
  Location at;
} HandlerCall;

// Each place is the first of its kind, or nowhere.
typedef struct SocketFacts {
  const char *name;
  Location at;
  int color; // or NO_INDEX
  Location sends, plain_send, packed_send, receives, plain_receive, dispatch;
  VEC(HandlerCall) calls;
  Signatures handlers, reaches;
} SocketFacts;

typedef struct ParamFacts {
  const char *name, *type;
  Location at;
  bool bound, has_default;
} ParamFacts;

typedef struct Interface {
  bool complete, routes_at_run_time;
  VEC(ParamFacts) params;
  VEC(SocketFacts *) sockets;
} Interface;

static inline bool is_data_handler(const char *name) {
  return string_equal(name, "wavelet");
}

// As in `wavelet(hp, xp)`.
const char *signature_text(Arena *arena, const Signature *signature);
// NULL if there is none.
Signature *signature_find(Signatures signatures, const char *name);

void interface_write(const Interface *interface, const Unit *unit, const char *kernel, Text *out);
// Reads the sockets of an `rpco=` file. False after an error.
bool interface_read(Interface *interface, Unit *unit, const Source *source);
