// The forms that a kernel takes on its way through the passes, and how a verifier reports on one.
#pragma once

#include "base/source.h"

#include <stdbool.h>

// In the order in which a kernel goes through them.
typedef enum IrLevel {
  LEVEL_SYNTAX,     // syntax/ast.h
  LEVEL_STRUCTURED, // ir/ir.h, with no IR_VECTOR
  LEVEL_VECTOR,     // ir/ir.h, with no EXPR_READ and no IR_WRITE
  LEVEL_TASKS,      // tasks/tasks.h
  LEVEL_MACHINE,    // backend/mir.h, over virtual registers
  LEVEL_ALLOCATED,  // each virtual register has a register of the machine
  LEVEL_PHYSICAL,   // only those registers count, as moves between virtual ones may be gone
  LEVEL_LINEAR,     // jumps and exits are instructions
  LEVEL_LISTING,
} IrLevel;

// The first broken rule that a verifier found. It is a mistake of the compiler's, never of the kernel's.
typedef struct Flaw {
  const char *rule; // what should hold; NULL if all is well
  Location at;      // a verifier keeps this at what it is looking at, until it finds a flaw
} Flaw;

static inline void flaw_look_at(Flaw *flaw, Location at) {
  if (!flaw->rule) flaw->at = at;
}

// Returns `holds`.
static inline bool flaw_unless(Flaw *flaw, bool holds, const char *rule) {
  if (!holds && !flaw->rule) flaw->rule = rule;
  return holds;
}
