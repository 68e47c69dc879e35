// What a function takes from its callers: how often it is expected to run, and which handler it is part of.
#include "backend/passes.h"

static void follow_call(const Routine *caller, const Block *block, Routine *callee) {
  callee->weight += caller->weight * block->weight;
  // A function is part of a handler only if all its callers are.
  EntryPoint *entry = callee->blocks.items[0]->entry;
  if (!string_equal(entry->handler, caller->blocks.items[0]->entry->handler)) entry->handler = NULL;
}

// Callers come after their callees, so going backwards settles each routine before its calls.
void follow_calls(Backend *backend) {
  for (size_t i = backend->routines.count; i-- > 0;) {
    const Routine *routine = backend->routines.items[i];
    EACH_BLOCK (block, routine) {
      EACH_INSTR (instr, block) {
        if (instr->callee) follow_call(routine, block, instr->callee);
      }
    }
  }
}
