// Writing the listing, in the form of docs/assembly.md.
#pragma once

#include "backend/passes.h"
#include "isa/text.h"

typedef struct Emitter {
  Backend *backend;
  Text *out;
  UniqueNames names;
  const char **aside_names; // by function ID
} Emitter;

// listing.c: the name to write an address in `object` by; none for NULL.
Anchor anchor_of(Emitter *emitter, const IrObject *object);
void end_line(Emitter *emitter, Location at);

// declarations.c: variables, queues and descriptors.
void emit_declarations(Emitter *emitter);
// code.c: a routine's tasks and functions.
void emit_routine(Emitter *emitter, const Routine *routine);
// code.c: a probe up to its values, as in `print "x = {}" (`.
void emit_probe_start(Emitter *emitter, const IrStmt *probe);
// asides.c: false after an error.
bool emit_asides(Emitter *emitter);
