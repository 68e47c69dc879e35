// A kernel's *interface* is what it shows to the layout: its parameters, its sockets, and the handlers on
// them. `carbide` finds it, and Paint uses it to make senders and receivers agree. It travels between the two
// in the files of handlers/files.h.
#pragma once

#include "base/diagnostics.h"
#include "base/text.h"
#include "image/kernel.h"

// A place in a kernel's source, as one tool tells it to another. With no file, it is nowhere.
typedef struct FilePlace {
  const char *file;
  int line, column;
} FilePlace;

typedef struct Signature {
  const char *name;
  VEC(ScalarType) types;
  int id;           // a named handler's task; NO_INDEX for `wavelet`
  int index, scale; // the argument that travels multiplied by `scale`; both NO_INDEX if none does
  FilePlace at;
  // Only in Paint's memory: toward the one that speaks for all that must agree, and NULL in that one.
  struct Signature *agrees_with;
} Signature;

typedef VEC(Signature) Signatures;

typedef struct HandlerCall {
  const char *name;
  int arguments;
  FilePlace at;
} HandlerCall;

// `tx[] <- max(a, b);` calls a handler if the socket reaches one of that name, and otherwise sends a plain
// value.
typedef struct DoubtfulCall {
  const char *name;
  FilePlace plain_send, packed_send; // as in SocketFacts, if it is no call
} DoubtfulCall;

// A type that a socket's plain sends or receives have, and the first of them.
typedef struct CarriedType {
  ScalarType type;
  bool is_explicit; // a cast or the like says that it is meant, whatever the other end has
  FilePlace at;
} CarriedType;

typedef VEC(CarriedType) CarriedTypes;

// Each place is the first of its kind, or nowhere.
typedef struct SocketFacts {
  const char *name;
  const char *type; // as it is declared, or NULL
  int color;        // NO_INDEX if it is not bound
  bool used;
  FilePlace at, sends, plain_send, packed_send, receives, plain_receive, dispatch;
  bool sends_guarded, receives_guarded; // a run-time test stands before each use of that direction
  CarriedTypes sent_types, received_types;
  VEC(HandlerCall) calls;
  VEC(DoubtfulCall) doubtful_calls;
  Signatures handlers;
  Signatures reaches;    // the handlers that its sends reach, which only Paint knows
  VEC(ScalarType) casts; // the types that every receiver of its sends asks for explicitly; likewise
} SocketFacts;

typedef struct ParamFacts {
  const char *name, *type;
  bool bound, has_default;
  FilePlace at;
} ParamFacts;

typedef struct Interface {
  const char *kernel;
  bool complete; // false if a parameter has no value, so that only the declarations could be read
  Strings files;
  bool routes_at_run_time;
  VEC(ParamFacts) parameters;
  VEC(SocketFacts) sockets;
} Interface;

FilePlace place_of(Location at);

// Whether the bits of one type may be read as the other: they are the same, or differ only in their sign.
bool types_agree(ScalarType a, ScalarType b);

// Data wavelets start the handler `wavelet`. Every other handler is *named*: a control wavelet starts it.
bool is_data_handler(const char *name);
// As in `wavelet(hp, xp)`.
const char *signature_text(Arena *arena, const Signature *signature);
// NULL if there is none.
const Signature *signature_find(Signatures signatures, const char *name);
// The vendor's error for two handlers of one name that take different types, about the kernel at `path`.
Diagnostic signatures_differ(const char *path);

// True for one that the library's Paint binds for the library's Tungsten. A kernel's name leaves those out.
bool parameter_is_internal(const char *name);
