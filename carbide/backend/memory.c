// How much memory a kernel takes, and what to say when that is too much.
#include "backend/passes.h"

#include <inttypes.h>
#include <string.h>

enum { LARGEST_SHOWN = 5 };

static uint64_t code_words(Backend *backend) {
  uint64_t total = 0;
  EACH_ROUTINE (routine, backend) {
    EACH_BLOCK (block, routine) {
      EACH_INSTR (instr, block) {
        if (instr->role != ROLE_CODE) continue;
        uint16_t words[ISA_MAX_WORDS];
        Instruction instruction = assemble_instr(backend, instr);
        total += isa_encode(&instruction, words);
      }
    }
  }
  return total;
}

// Keeps `largest` in descending order.
static void offer(const IrObject *largest[LARGEST_SHOWN], const IrObject *object) {
  for (int i = 0; object && i < LARGEST_SHOWN; i++) {
    if (largest[i] && largest[i]->words >= object->words) continue;
    const IrObject *displaced = largest[i];
    largest[i] = object;
    object = displaced;
  }
}

void report_out_of_memory(Backend *backend, uint64_t data_end, uint64_t code, bool cut_short) {
  const IrProgram *program = backend->program;
  const IrObject *largest[LARGEST_SHOWN] = {0}, *topmost = NULL;
  uint64_t descriptors = 0;
  EACH_POINTER (IrObject, object, program->objects) {
    const Datum *datum = datum_of(backend, object);
    if (!datum->used || object->alias || object->address >= MEMORY_WORDS) continue;
    if (datum->is_descriptor || datum->is_shape) descriptors += object->words;
    if (object->storage != STORAGE_HIDDEN) offer(largest, object);
    if (object->address != NO_INDEX && (uint64_t)object->address + object->words == data_end)
      topmost = object;
  }
  const IrObject *culprit = topmost ? topmost : largest[0];
  Location at = culprit && code < data_end ? culprit->at : program->main->at;
  bool has_bindings = program->bindings && *program->bindings;
  Diagnostic error = diagnostic_error(
      CODE_OUT_OF_PE_MEMORY, at,
      "out of PE memory: %s%s%s needs %s%" PRIu64 " words (%" PRIu64 " of data, %" PRIu64
      " of descriptors and %" PRIu64 " of code), and a PE has %d; %s",
      program->name, has_bindings ? " with " : "", has_bindings ? program->bindings : "",
      cut_short ? "over " : "", data_end + code, data_end - descriptors, descriptors, code, MEMORY_WORDS,
      topmost           ? "the code must fit in one gap between variables, so give this one another `address`"
      : code < data_end ? "make the arrays smaller, or spread them over more PEs"
                        : "put repeated statements in a loop or a function");
  for (int i = 0; i < LARGEST_SHOWN && largest[i]; i++)
    diagnostic_note(&error, largest[i]->at, "`%s` takes %" PRIu32 " word%s", largest[i]->name,
                    largest[i]->words, largest[i]->words == 1 ? "" : "s");
  say_diagnostic(program->diagnostics, &error);
}

// Code goes at the top of memory, or below the variables whose `address` leaves it no room there.
static bool has_room_for_code(Backend *backend, uint64_t data_end, uint64_t code) {
  if (data_end + code <= MEMORY_WORDS || data_end > MEMORY_WORDS) return data_end + code <= MEMORY_WORDS;
  bool *taken = ARENA_ARRAY(backend->arena, bool, MEMORY_WORDS);
  size_t floor = 0, start; // the machine finds descriptors and cursors only below the code
  EACH_POINTER (IrObject, object, backend->program->objects) {
    const Datum *datum = datum_of(backend, object);
    if (!datum->used || object->alias || datum->address >= MEMORY_WORDS) continue;
    memset(taken + datum->address, true, object->words);
    if (object->storage == STORAGE_HIDDEN && datum->address + object->words > floor)
      floor = datum->address + object->words;
  }
  return code_gap(taken, floor, code, &start) != 0;
}

// Spreading sources over banks leaves gaps, so a kernel that does not fit is laid out again without it.
bool fit_in_memory(Backend *backend) {
  uint64_t data_end = lay_out_data(backend, true), code = code_words(backend);
  if (!has_room_for_code(backend, data_end, code)) {
    data_end = lay_out_data(backend, false);
    code = code_words(backend);
  }
  if (has_room_for_code(backend, data_end, code)) return true;
  report_out_of_memory(backend, data_end, code, false);
  return false;
}
