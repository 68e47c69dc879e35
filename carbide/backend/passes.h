// The back end's passes, and what they share. pipeline.c gives their order.
#pragma once

#include "backend/mir.h"

// select/: makes the routines. False after an error.
bool select_instructions(const TaskProgram *tasks, Backend *backend);
// calls.c: gives each function its weight and its handler.
void follow_calls(Backend *backend);
// task_ids.c: gives spare IDs to the busiest entries, and drops each `bind` that is then not needed.
void settle_task_ids(Backend *backend);

// flow.c: threads jumps, and merges or removes blocks.
void simplify_flow(Backend *backend, Routine *routine);
// values.c: reuses what is already in a register.
void reuse_values(Backend *backend);
// dead.c: removes what nothing reads.
void remove_dead_code(Backend *backend, Routine *routine);
// schedule.c: fills the gaps that float results leave.
void schedule(Backend *backend, Routine *routine);
// descriptors.c: presets descriptor registers, and loads the descriptors that are left over.
void allocate_descriptors(Backend *backend);
// registers.c: its callees must have been allocated.
void allocate_registers(Backend *backend, Routine *routine);
// registers.c: removes each move from a register or a slot to itself.
void remove_idle_moves(Backend *backend, Routine *routine);
// predicate.c: turns short branches into guarded instructions.
void predicate_branches(Backend *backend, Routine *routine);
// linearize.c: turns each block's ending into instructions.
void linearize(Backend *backend, Routine *routine);
// memory.c: lays out the data, and checks that it fits beside the code. False after an error.
bool fit_in_memory(Backend *backend);

// dominators.c: by index, the nearest block through which every way to a block leads. It is NULL for an entry
// and for the top of a loop.
const Block **find_dominators(Arena *arena, const Routine *routine);
// layout.c: gives every object that is used an address, and returns the first address above them all.
uint64_t lay_out_data(Backend *backend, bool spread_banks);
// assemble.c: the machine's form of what is allocated and laid out. Code addresses are left as 0.
Operand assemble_arg(Backend *backend, Arg arg);
Instruction assemble_instr(Backend *backend, const Instr *instr);
Descriptor assemble_descriptor(Backend *backend, const Desc *desc);
// memory.c: the error for a kernel that does not fit.
void report_out_of_memory(Backend *backend, uint64_t data_end, uint64_t code, bool cut_short);

// emit/: the listing, which is false after an error, and a summary of its tasks.
bool emit_listing(Backend *backend, Text *out);
void emit_task_graph(const Backend *backend, Text *out);

// dump.c and verify.c, from LEVEL_MACHINE on.
void mir_dump(Backend *backend, IrLevel level, Text *out);
Flaw mir_verify(Backend *backend, IrLevel level);
