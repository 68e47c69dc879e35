// The optimizer's passes, and what they share.
#pragma once

#include "ir/visit.h"

// Puts every wait on a microthread, if a background transfer may need the core and no handler can take it.
void give_way_to_background(IrProgram *program, IrFunctionList functions);
// Moves to memory each temp that one thread assigns while another can see it. Later passes rely on this.
void share_temps(IrProgram *program, IrFunction *function);
void inline_calls(IrProgram *program);
// Replaces temps by the constants and temps that they copy, and takes the branches that this decides.
void propagate(IrProgram *program);
// Removes unused assignments, and moves a value that is used once into the statement that uses it.
void prune(IrProgram *program);
// Runs on vectorized code: unrolls, and moves what is invariant out of the loops that are left.
void optimize_loops(IrProgram *program);
void unroll_loops(IrProgram *program);
void hoist_invariants(IrProgram *program);

// How often each temp is read and assigned in the live functions, by id. Parameters count as assigned.
typedef struct TempUse {
  uint32_t reads, assignments;
} TempUse;

TempUse *count_temp_uses(IrProgram *program);
// How often the block reads `temp`.
uint32_t count_reads(const IrBlock *block, const IrTemp *temp);
// True if the loop's own body has a `break` or a `continue`.
bool loop_has_jumps(IrStmt *loop);
// A cautious guess at the words of PE memory that the kernel leaves free; it may be negative.
int64_t spare_words(IrProgram *program);
// What one unit of ir_block_size is taken to cost.
enum { WORDS_PER_NODE = 2 };
