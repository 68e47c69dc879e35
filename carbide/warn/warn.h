// Warnings that need the whole kernel. They read the IR as `lower` leaves it, so no optimization can change
// them, and they change nothing.
//
// Each is meant to be quiet on a correct program. So where the compiler cannot tell, it says nothing, and
// leaves the matter to the run.
#pragma once

#include "front/unit.h"
#include "ir/ir.h"

// A variable that a function, a handler or a block declares, and that has words of its own.
typedef struct LocalVariable {
  const IrFunction *function;
  Location at;
  const IrTemp *temp; // it has one of these two
  const IrObject *object;
  bool is_number, starts_unset;
} LocalVariable;

// The words of an object that a declaration takes for itself.
typedef struct WordClaim {
  const char *name;
  Location at;
  const IrObject *object;
} WordClaim;

typedef VEC(WordClaim) WordClaims;

// What the source says and the IR does not. Lowering notes it on its way.
typedef struct SourceNotes {
  VEC(LocalVariable) locals;
  WordClaims pins;       // the variables that are placed in memory by a number
  uint32_t bound_colors; // by bit; the other colors are the compiler's own choice
} SourceNotes;

void warn_of_unset_locals(Unit *unit, const IrProgram *program, const SourceNotes *notes);
void warn_of_races(Unit *unit, const IrProgram *program, const SourceNotes *notes);
void warn_of_overlaps(Unit *unit, const IrProgram *program, const SourceNotes *notes);
