// Prints the machine IR, for `dump=`. A virtual register is `name%3`, and once allocated `name%3:R5`.
#include "backend/passes.h"

typedef struct MirPrinter {
  Backend *backend;
  IrLevel level;
  Text *out;
} MirPrinter;

static void print_label(Text *out, const Block *block) {
  if (block->entry)
    text_add(out, block->label);
  else
    text_printf(out, "b%u", block->index);
}

static void print_reg(Text *out, const Reg *reg) {
  text_printf(out, "%s%%%u", reg->name ? reg->name : "", reg->id);
  if (reg->number != NO_INDEX)
    text_printf(out, ":%c%x", type_words(reg->type) == 2 ? 'D' : 'R', (unsigned)reg->number);
}

static void print_address(Text *out, const IrObject *object, uint32_t offset, const Reg *reg) {
  if (object) text_add(out, object->name);
  if (offset || !object) text_printf(out, "%s%u", object ? " + " : "", offset);
  if (!reg) return;
  text_add(out, " + ");
  print_reg(out, reg);
}

static void print_descriptor(Text *out, const Desc *desc, const Reg *offset) {
  static const char *const kinds[] = {
      [DESCRIPTOR_VECTOR] = "vector", [DESCRIPTOR_WALK] = "walk", [DESCRIPTOR_CURSOR] = "cursor",
      [DESCRIPTOR_FIFO] = "fifo",     [DESCRIPTOR_RECV] = "recv", [DESCRIPTOR_SEND] = "send"};
  text_printf(out, "<%s ", kinds[desc->kind]);
  if (desc->kind <= DESCRIPTOR_WALK)
    print_address(out, desc->object, desc->offset, offset);
  else
    text_add(out, desc->name);
  if (desc->add_index) text_add(out, " + index");
  if (desc->kind == DESCRIPTOR_VECTOR) text_printf(out, " by %d", desc->stride);
  if (desc->microthread != MAIN_THREAD) text_printf(out, ", microthread %d", desc->microthread);
  if (desc->continuation)
    text_printf(out, ", %s %s", desc->done == DONE_ARRIVE ? "arrives at" : "activates",
                desc->continuation->label);
  text_add(out, ">");
}

static void print_arg(const MirPrinter *printer, Arg arg) {
  Text *out = printer->out;
  switch (arg.kind) {
  case ARG_NONE: text_add(out, "_"); break;
  case ARG_REGISTER: print_reg(out, arg.reg); break;
  case ARG_IMMEDIATE:
    if (arg.object) text_add(out, "&");
    print_address(out, arg.object, arg.value, NULL);
    break;
  case ARG_MEMORY:
    text_add(out, "[");
    print_address(out, arg.object, arg.value, arg.reg);
    text_add(out, "]");
    break;
  case ARG_DESCRIPTOR:
    if (printer->backend->descriptors.count) text_printf(out, "T%02x", arg.value);
    if (arg.desc) print_descriptor(out, arg.desc, arg.reg);
    break;
  case ARG_PREDICATE: text_add(out, "P0"); break;
  case ARG_LABEL: print_label(out, arg.block); break;
  case ARG_TASK: text_printf(out, "id(%s)", arg.block->label); break;
  }
}

static void print_operation(const MirPrinter *printer, const Instr *instr) {
  static const char *const before[ARGS_PER_INSTR] = {" ",       " ",      ", ",      ", ",
                                                     " count ", " left ", " turns ", " index "};
  text_add(printer->out, instr->role == ROLE_PROBE_VALUE ? "value" : isa_ops[instr->opcode].mnemonic);
  for (int at = 0; at < ARGS_PER_INSTR; at++) {
    if (instr->args[at].kind == ARG_NONE && (at >= SLOT_COUNT || !isa_has_slot(instr->opcode, (Slot)at)))
      continue;
    text_add(printer->out, before[at]);
    print_arg(printer, instr->args[at]);
    if (at == SLOT_D) text_add(printer->out, " =");
  }
}

static void print_instr(const MirPrinter *printer, const Instr *instr) {
  static const char *const guards[] = {[GUARD_NONE] = "", [GUARD_TRUE] = "P0? ", [GUARD_FALSE] = "!P0? "};
  Text *out = printer->out;
  text_printf(out, "  %s%s", instr->role == ROLE_CODE ? "" : "probe: ", guards[instr->guard]);
  if (instr->role == ROLE_PROBE)
    text_printf(out, "\"%s\"", instr->probe->text);
  else
    print_operation(printer, instr);
  text_printf(out, "%s  // line %d\n", instr->ends_task ? "; exit" : "", location_line(instr->at));
}

static void print_ending(Text *out, const Block *block) {
  static const char *const verbs[] = {
      [END_GOTO] = "goto", [END_BRANCH] = "if P0 goto", [END_COUNT] = "repeat",  [END_YIELD] = "yield to",
      [END_EXIT] = "exit", [END_RETURN] = "return",     [END_LEAVE] = "leave to"};
  Block *successors[2];
  int count = block_successors(block, successors);
  text_printf(out, "  %s", verbs[block->ending]);
  if (count == 2 || block->ending == END_LEAVE) {
    text_add(out, " ");
    print_label(out, block->taken);
  }
  if (count > 0) {
    text_add(out, count == 2 ? " else " : " ");
    print_label(out, block->next);
  }
  text_add(out, "\n");
}

static void print_heading(Text *out, const Routine *routine, const Block *block) {
  const EntryPoint *entry = block->entry;
  if (entry) text_add(out, entry->is_function ? "function " : "task ");
  print_label(out, block);
  if (entry && entry->task != NO_INDEX)
    text_printf(out, " (ID %d%s)", entry->task, entry->preset ? ", preset" : "");
  text_add(out, ":");
  if (routine->weight * block->weight != 1)
    text_printf(out, "  // weight %g", routine->weight * block->weight);
  text_add(out, "\n");
}

static void print_routine(const MirPrinter *printer, const Routine *routine) {
  bool is_linear = printer->level == LEVEL_LINEAR;
  EACH_BLOCK (block, routine) {
    if (!is_linear || block->entry || block->is_target) print_heading(printer->out, routine, block);
    EACH_INSTR (instr, block) print_instr(printer, instr);
    if (!is_linear) print_ending(printer->out, block);
  }
}

void mir_dump(Backend *backend, IrLevel level, Text *out) {
  EACH_POINTER (IrObject, object, backend->program->objects) {
    const Datum *datum = datum_of(backend, object);
    if (datum->used) text_printf(out, "object %s at %u\n", object->name, datum->address);
  }
  label_entries(backend, &(UniqueNames){.arena = backend->arena});
  for (size_t i = 0; i < backend->routines.count; i++) {
    if (out->length) text_add(out, "\n");
    print_routine(&(MirPrinter){backend, level, out}, routine_at(backend, i));
  }
}
