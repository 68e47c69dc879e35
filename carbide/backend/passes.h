// The back end's passes, in the order in which ir_generate runs them.
#pragma once

#include "backend/mir.h"

// Past this many instructions a kernel cannot fit however it is cleaned up, so selection stops. That bounds
// the time of every later pass.
enum { MAX_INSTRUCTIONS = 3 * MEMORY_WORDS };

// select/: makes the routines, cut into tasks. False after an error.
bool select_program(Backend *backend);
// task_ids.c: gives spare IDs to the busiest entries, and drops each `bind` that is then not needed.
void settle_task_ids(Backend *backend);

// flow.c: threads jumps, inverts loops, and merges or removes blocks.
void simplify_flow(Backend *backend, Routine *routine);
// values.c: reuses what is already in a register, and removes what nothing reads.
void reuse_values(Backend *backend);
// schedule.c: fills the gaps that float results leave.
void schedule(Backend *backend, Routine *routine);
// descriptors.c: presets descriptor registers, and loads the descriptors that are left over.
void allocate_descriptors(Backend *backend);
// registers.c: its callees must have been allocated.
void allocate_registers(Backend *backend, Routine *routine);
// flow.c: turns short branches into guarded instructions.
void predicate_branches(Backend *backend, Routine *routine);
// linearize.c: turns each block's ending into instructions.
void linearize(Backend *backend, Routine *routine);

// layout.c: gives every object that is used an address, and returns the first address above them all.
uint64_t lay_out_data(Backend *backend, bool spread_banks);
// assemble.c: the machine's form of what is allocated and laid out. Code addresses are left as 0.
Operand assemble_arg(Backend *backend, Arg arg);
Instruction assemble_instr(Backend *backend, const Instr *instr);
Descriptor assemble_descriptor(Backend *backend, const Desc *desc);
// memory.c: the words of the finished code, and the error for a kernel that does not fit.
uint64_t code_words(Backend *backend);
void report_out_of_memory(Backend *backend, uint64_t data_end, uint64_t code, bool cut_short);

// emit/: the listing, and a summary of its tasks.
void emit_listing(Backend *backend, Text *out);
void emit_task_graph(const Backend *backend, Text *out);
