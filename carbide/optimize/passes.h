// The optimizer's passes, and what they share. Each is optional: a kernel means the same without it.
#pragma once

#include "ir/visit.h"

void inline_calls(IrProgram *program);
// Replaces temps by the constants and temps that they copy, and takes the branches that this decides.
void propagate(IrProgram *program);
// Removes unused assignments, and moves a value that is used once into the statement that uses it.
void prune(IrProgram *program);
void reduce_divisions(IrProgram *program);
// The rest run on vectorized code.
void unroll_loops(IrProgram *program);
void promote_variables(IrProgram *program);
void fuse_comparisons(IrProgram *program);
void hoist_invariants(IrProgram *program);
void postpone_cell_loads(IrProgram *program);

// How often each temp is read and assigned in the live functions, by id. Parameters count as assigned.
typedef struct TempUse {
  uint32_t reads, assignments;
} TempUse;

TempUse *count_temp_uses(IrProgram *program);
// How often the block reads `temp`.
uint32_t count_reads(const IrBlock *block, const IrTemp *temp);
// USE_SETS only if every way through the block sets the temp, and before reading it. Probes do not count.
typedef enum FirstUse { USE_NONE, USE_SETS, USE_READS } FirstUse;
FirstUse first_use(const IrBlock *block, const IrTemp *temp);
// Whether the statement, or one below it, assigns a temp that the expression reads.
bool assigns_any_of(IrStmt *stmt, const IrExpr *expr);
// True if the loop's own body has a `break` or a `continue`.
bool loop_has_jumps(IrStmt *loop);
// A cautious guess at the words of PE memory that the kernel leaves free; it may be negative. It is 0 for
// `compact`.
int64_t spare_words(IrProgram *program);
// What one unit of ir_block_size is taken to cost.
enum { WORDS_PER_NODE = 2 };
