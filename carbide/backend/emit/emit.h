// Writing the listing, in the form of docs/assembly.md.
#pragma once

#include "backend/passes.h"
#include "isa/text.h"

typedef struct CueEmitter {
  uint32_t *numbers;  // by temp ID: 0, or 1 more than the number that it is kept under
  CodeCues *keeps;    // likewise: the cues that assign it
  bool *starts_unset; // likewise
  VEC(const IrTemp *) needed;
  bool has_unset, has_library;
  Table libraries; // the files that have had their cue
  // Those of the last instruction.
  const Routine *routine;
  uint32_t thread;
} CueEmitter;

typedef struct Emitter {
  Backend *backend;
  Text *out;
  UniqueNames names;
  const char **aside_names; // by function ID
  CueEmitter cues;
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
// cues.c: the first precedes all code, and the second each instruction.
void prepare_cues(Emitter *emitter);
void emit_cues(Emitter *emitter, const Routine *routine, const Instr *instr);
// asides.c: false after an error.
bool emit_asides(Emitter *emitter);
