// Where cues (ir/cues.h) come from.
#pragma once

#include "ir/cues.h"
#include "lower/context.h"

// Each gives the place a cue for its index, unless that cannot leave the dimension unnoticed. `node` is the
// array as the source has it. A slice's `axis` is one of the array's dimensions.
Lowered cue_index(Lower *lower, Lowered array, const AstNode *node, IrExpr *index);
Lowered cue_slice(Lower *lower, Lowered array, const AstNode *node, const Type *axis, IrExpr *from,
                  IrExpr *length);
// The same value, which takes the cues along to whichever statement evaluates it.
IrExpr *carrying_cues(Lower *lower, IrExpr *expr, IrCues cues);
// The statements of the present block from `first` on copy a struct or an array as a whole.
void mark_copies(Lower *lower, size_t first);

// The cues for the locals that one block of the source declares. Each waits for the statement at its
// position.
typedef VEC(struct Declaration {
  size_t position;
  IrCues cues;
}) Declarations;
// Lowers a statement of the block, which may be a declaration. Its names join the scope.
void lower_declaring(Lower *lower, AstNode *statement, Declarations *declarations);
// At the block's end.
void cue_declarations(Lower *lower, Declarations declarations);

// Follows all of the lowering. It moves the cues that expressions carry to their statements, and gives one to
// each call of the library.
void gather_cues(Lower *lower);
