// The listing as a whole: its names, and the order of its parts.
#include "backend/emit/emit.h"
#include "backend/scopes/points.h"

Anchor anchor_of(Emitter *emitter, const IrObject *object) {
  if (!object) return (Anchor){0};
  const Datum *datum = datum_of(emitter->backend, object);
  return (Anchor){datum->name, (uint16_t)datum->address};
}

void end_line(Emitter *emitter, Location at) {
  isa_end_line(emitter->out, at.source ? at.source->path : "", (uint32_t)location_line(at));
}

static void name_objects(Emitter *emitter, IrStorage storage) {
  EACH_POINTER (IrObject, object, emitter->backend->program->objects) {
    Datum *datum = datum_of(emitter->backend, object);
    if (datum->used && !datum->is_descriptor && object->storage == storage)
      datum->name = unique_name(&emitter->names, object->name ? object->name : "value");
  }
}

// A label that a later instruction jumps back to is a loop's.
static void name_labels(Emitter *emitter, const Routine *routine) {
  bool *starts_loop = ARENA_ARRAY(emitter->backend->arena, bool, routine->blocks.count);
  EACH_BLOCK (block, routine) {
    Block *successors[2];
    for (int i = block_successors(block, successors); i-- > 0;)
      starts_loop[successors[i]->index] |= successors[i]->index <= block->index;
  }
  EACH_BLOCK (block, routine) {
    if (block->is_target && !block->entry)
      block->label = unique_name(&emitter->names, starts_loop[block->index] ? "loop" : "ahead");
  }
}

bool emit_listing(Backend *backend, Text *out) {
  Emitter emitter = {.backend = backend, .out = out, .names.arena = backend->arena};
  size_t count = backend->routines.count;
  name_objects(&emitter, STORAGE_EXPORTED);
  label_entries(backend, &emitter.names);
  name_objects(&emitter, STORAGE_LOCAL);
  name_objects(&emitter, STORAGE_HIDDEN);
  for (size_t i = 0; i < count; i++) name_labels(&emitter, routine_at(backend, i));
  emitter.aside_names = ARENA_ARRAY(backend->arena, const char *, backend->program->functions.count);
  EACH_POINTER (IrFunction, aside, backend->asides)
    emitter.aside_names[aside->id] = unique_name(&emitter.names, aside->name);

  const IrProgram *program = backend->program;
  text_add(out, "kernel ");
  isa_print_name(out, program->name);
  text_printf(out, " arch(%s) bindings(", program->machine->name);
  isa_print_string(out, program->bindings ? program->bindings : "");
  text_add(out, ");\n\n");
  size_t instructions;
  Scopes scopes = describe_scopes(backend, &instructions);
  prepare_cues(&emitter);
  emit_declarations(&emitter);
  text_add(out, "\n");
  for (size_t i = 0; i < count; i++) emit_routine(&emitter, routine_at(backend, i));
  if (!emit_asides(&emitter)) return false;
  text_add(out, "\n");
  scopes_print(out, &scopes, instructions, &(uint32_t){scopes_seal(out->chars, out->length)});
  return true;
}

static void describe_edge(Text *out, const Instr *instr) {
  if (instr->opcode == OP_ACTVT && !instr->args[SLOT_A].block) {
    text_printf(out, "  wakes id(%u)\n", instr->args[SLOT_A].value);
  } else if (instr->callee || instr->opcode == OP_ACTVT || instr->opcode == OP_ARRIVE) {
    const char *verb = instr->callee ? "calls" : instr->opcode == OP_ACTVT ? "activates" : "arrives at";
    text_printf(out, "  %s %s\n", verb, instr->args[SLOT_A].block->label);
  }
  for (int slot = SLOT_D; slot < SLOT_S; slot++) {
    const Desc *desc = instr->args[slot].desc;
    if (!desc || desc->microthread == MAIN_THREAD) continue;
    text_printf(out, "  starts microthread %d on %s", desc->microthread, desc->name);
    if (desc->continuation)
      text_printf(out, ", which %s %s", desc->done == DONE_ARRIVE ? "arrives at" : "activates",
                  desc->continuation->label);
    text_add(out, "\n");
  }
}

void emit_task_graph(const Backend *backend, Text *out) {
  for (size_t i = 0; i < backend->routines.count; i++) {
    EACH_BLOCK (block, routine_at(backend, i)) {
      const EntryPoint *entry = block->entry;
      if (entry) {
        text_printf(out, "%s %s", entry->is_function ? "function" : "task", block->label);
        if (entry->task != NO_INDEX) text_printf(out, " id(%d)", entry->task);
        text_printf(out, ", from line %d\n", location_line(entry->at));
      }
      EACH_INSTR (instr, block) describe_edge(out, instr);
      if (block->ending == END_LEAVE) text_printf(out, "  goes on in %s\n", block->taken->label);
    }
  }
}
