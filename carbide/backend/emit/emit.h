// Writing the listing, in the form of docs/assembly.md.
#pragma once

#include "backend/passes.h"
#include "base/table.h"
#include "isa/text.h"

typedef struct Emitter {
  Backend *backend;
  Text *out;
  Table names; // those taken, each with the last number that was tried after it
} Emitter;

// listing.c: `wanted`, or else the first of `wanted.2`, `wanted.3`, ... that is free.
const char *unique_name(Emitter *emitter, const char *wanted);
// The name to write an address in `object` by; none for NULL.
Anchor anchor_of(Emitter *emitter, const IrObject *object);
void end_line(Emitter *emitter, Location at);

// declarations.c: variables, queues and descriptors.
void emit_declarations(Emitter *emitter);
// code.c: a routine's tasks and functions.
void emit_routine(Emitter *emitter, const Routine *routine);
