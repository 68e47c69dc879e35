// The back end as a whole: from vectorized IR to a listing.
#include "backend/passes.h"

static void follow_call(const Routine *caller, const Block *block, Routine *callee) {
  callee->weight += caller->weight * block->weight;
  // A function is part of a handler only if all its callers are.
  EntryPoint *entry = callee->blocks.items[0]->entry;
  if (!string_equal(entry->handler, caller->blocks.items[0]->entry->handler)) entry->handler = NULL;
}

// Callers come after their callees, so going backwards settles each routine before its calls.
static void follow_calls(Backend *backend) {
  for (size_t i = backend->routines.count; i-- > 0;) {
    const Routine *routine = backend->routines.items[i];
    EACH_BLOCK (block, routine) {
      EACH_INSTR (instr, block) {
        if (instr->callee) follow_call(routine, block, instr->callee);
      }
    }
  }
}

static bool fit_in_memory(Backend *backend) {
  uint64_t data_end = lay_out_data(backend, true), code = code_words(backend);
  if (data_end + code > MEMORY_WORDS) {
    data_end = lay_out_data(backend, false);
    code = code_words(backend);
  }
  if (data_end + code <= MEMORY_WORDS) return true;
  report_out_of_memory(backend, data_end, code, false);
  return false;
}

bool ir_generate(IrProgram *program, Text *listing, Text *tasks_dump) {
  Backend *backend = &(Backend){.program = program, .arena = program->arena};
  if (!select_program(backend)) return false;
  if (backend->instructions > MAX_INSTRUCTIONS) {
    report_out_of_memory(backend, lay_out_data(backend, false), 2 * backend->instructions, true);
    return false;
  }
  follow_calls(backend);
  settle_task_ids(backend);
  EACH_ROUTINE (routine, backend) simplify_flow(backend, routine);
  reuse_values(backend);
  EACH_ROUTINE (routine, backend) {
    simplify_flow(backend, routine);
    schedule(backend, routine);
  }
  allocate_descriptors(backend);
  EACH_ROUTINE (routine, backend) {
    allocate_registers(backend, routine);
    predicate_branches(backend, routine);
    linearize(backend, routine);
  }
  if (!fit_in_memory(backend)) return false;
  emit_listing(backend, listing);
  if (tasks_dump) emit_task_graph(backend, tasks_dump);
  return true;
}
