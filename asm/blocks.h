// What the text of a task leaves unsaid, which the assembler adds and the disassembler leaves out.
#pragma once

#include "image/kernel.h"

#include <string.h>

static const char *const status_names[] = {"idle", "active", "block"};

// NULL for a block that is no handler unless it says so.
static inline const char *implied_handler(const CodeBlock *block) {
  if (block->task == NO_INDEX || (block->task >= TASK_MAIN && block->task < TASK_FIRST_NAMED)) return NULL;
  const char *last = strrchr(block->name, '_');
  return last ? last + 1 : block->name;
}

// True if this instruction, as the last of a task, ends it without saying `end`.
static inline bool implies_end(Opcode opcode, bool guarded) {
  return opcode != OP_JMP || guarded;
}
