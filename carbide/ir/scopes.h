// What a debugger will be told of the source (image/scopes.h), while the kernel is still structured IR.
//
// A scope is a chain of names, each with the temp or the object that it stands for. A *mark* is a cue
// (cues.h) that says where a statement of the source starts, and in which scope. So marks travel with the
// code as other cues do, and cost no instruction. The cues also account for each assignment that a pass
// removes, and a name whose temp is lost has no value to show. backend/scopes/ finds where the others are.
#pragma once

#include "ir/visit.h"

// An entry of this kind stands for nothing. It keeps a place in the chain for names that are known later.
#define ENTRY_GAP ENTRY_KINDS

struct IrScope {
  EntryKind kind;
  const char *name;
  const IrScope *outer;
  uint32_t type;    // in IrProgram.types
  IrExpr *value;    // a value's bits, or an object's offset; NULL if it cannot be known here
  IrObject *object; // NULL if the offset is an address
  bool has_length;  // as in ScopeEntry
  Location at;      // likewise
  const struct AstNode *declaration;
};

// What a loop changes, for code that does the loop's work in another order. In the middle of such code these
// hold what they would at no point of the source.
typedef struct IrBlur {
  VEC(const IrTemp *) temps;
  VEC(const IrObject *) objects; // NULL stands for any
  bool is_total;
  const struct IrBlur *outer;
} IrBlur;

struct IrMark {
  const IrScope *scope;
  PointStop stop;
  const IrBlur *blur; // or NULL
};

// A copy in the program's arena, whose temps cues will follow from now on.
IrScope *ir_new_scope(IrProgram *program, IrScope scope);
// One cue.
IrCues ir_mark(IrProgram *program, IrMark mark, Location at);
bool ir_is_mark(const void *unused, const IrCue *cue);

// For the copy of a function that takes the place of `call`. Set all but `copies`.
typedef struct ScopeCopier {
  IrProgram *program;
  const IrStmt *call;
  IrRewriter *rename;
  void *context;
  Table copies;
} ScopeCopier;

// Gives the statement and its marks copies of their scopes, which lead on to that of the call.
void ir_inline_scopes(ScopeCopier *copier, IrStmt *stmt);

// The statements of `block` from `first` on have taken the place of `loop`. They get the marks of its body,
// all at their start, so a debugger stops once on each line.
void ir_blur_loop(IrProgram *program, IrStmt *loop, IrBlock *block, size_t first);
