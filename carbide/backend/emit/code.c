// The listing's tasks and functions, with each source line above its instructions.
#include "backend/emit/emit.h"

#include <string.h>

enum { MAX_QUOTED_BYTES = 160, MAX_REGISTERS_NAMED = 8 };

// The blocks from one entry to the next, as one sequence.
typedef struct ListingSection {
  Emitter *emitter;
  const Routine *routine;
  const Block *first;
  InstrList code;
  VEC(const char *) labels; // by instruction, or NULL
} ListingSection;

static void quote_line(Text *out, Location at) {
  const char *text = at.source->text + at.source->line_starts.items[location_line(at) - 1];
  for (int skipped = 0; skipped < MAX_QUOTED_BYTES && (*text == ' ' || *text == '\t'); skipped++) text++;
  size_t length = 0;
  while (text[length] && text[length] != '\n' && (length < MAX_QUOTED_BYTES || (text[length] & 0xc0) == 0x80))
    length++;
  text_add(out, "// ");
  text_add_bytes(out, text, length);
  if (text[length] && text[length] != '\n') text_add(out, "...");
}

// Says which variables are in the registers that one line's instructions use.
static void name_registers(const ListingSection *section, size_t first) {
  Text *out = section->emitter->out;
  const Reg *named[MAX_REGISTERS_NAMED];
  size_t count = 0;
  Instr *const *code = section->code.items;
  for (size_t i = first; i < section->code.count && ir_same_line(code[i]->at, code[first]->at); i++) {
    for (int at = 0; at < ARGS_PER_INSTR && count < MAX_REGISTERS_NAMED; at++) {
      const Reg *reg = code[i]->args[at].reg;
      if (!reg || !reg->name) continue;
      size_t seen = 0;
      while (seen < count && (named[seen]->number != reg->number || named[seen]->name != reg->name)) seen++;
      if (seen < count) continue;
      text_printf(out, "%s%c%x is %s", count ? ", " : "    (", type_words(reg->type) == 2 ? 'D' : 'R',
                  (unsigned)reg->number, reg->name);
      named[count++] = reg;
    }
  }
  if (count) text_add(out, ")");
}

static void emit_comment(const ListingSection *section, size_t first, const char *indent) {
  Location at = section->code.items[first]->at;
  if (!at.source) return;
  text_add(section->emitter->out, indent);
  quote_line(section->emitter->out, at);
  name_registers(section, first);
  text_add(section->emitter->out, "\n");
}

static Anchor arg_anchor(Emitter *emitter, Arg arg) {
  return arg.kind == ARG_LABEL ? (Anchor){arg.block->label, 0} : anchor_of(emitter, arg.object);
}

// A task's last instruction ends it without saying so.
static void emit_instruction(Emitter *emitter, const Instr *instr, bool ends_anyway) {
  Instruction instruction = assemble_instr(emitter->backend, instr);
  instruction.ends_task &= !ends_anyway;
  Remarks remarks = {.forever = instr->forever,
                     .range = instr->range,
                     .left = assemble_arg(emitter->backend, instr->args[AT_LEFT]),
                     .left_anchor = arg_anchor(emitter, instr->args[AT_LEFT]),
                     .turns = assemble_arg(emitter->backend, instr->args[AT_TURNS]),
                     .turns_anchor = arg_anchor(emitter, instr->args[AT_TURNS])};
  for (int slot = 0; slot < SLOT_COUNT; slot++)
    remarks.anchors[slot] = arg_anchor(emitter, instr->args[slot]);
  isa_print_instruction(emitter->out, &instruction, &remarks);
  text_add(emitter->out, ";");
}

void emit_probe_start(Emitter *emitter, const IrStmt *probe) {
  Text *out = emitter->out;
  bool is_aside = probe->kind == IR_ASIDE;
  text_add(out, is_aside ? "probe " : probe->kind == IR_ASSERT ? "assert " : "print ");
  text_printf(out, "%s%s%s", probe->value ? "if " : "", probe->is_hex ? "hex " : "",
              probe->has_more ? "more " : "");
  isa_print_string(out, is_aside ? emitter->aside_names[probe->function->id] : probe->text);
  text_add(out, " (");
}

// The probe at `last`, with the code and values that stand before it.
static void emit_probe(const ListingSection *section, size_t last) {
  Emitter *emitter = section->emitter;
  Text *out = emitter->out;
  Instr *const *code = section->code.items;
  size_t values = last;
  while (values > 0 && code[values - 1]->role == ROLE_PROBE_VALUE) values--;
  size_t first = values;
  while (first > 0 && code[first - 1]->role == ROLE_PROBE_CODE) first--;
  emit_probe_start(emitter, code[last]->probe);
  for (size_t i = values; i < last; i++) {
    Arg value = code[i]->args[SLOT_A];
    text_printf(out, "%s%s ", i > values ? ", " : "", type_name(code[i]->type));
    isa_print_operand(out, assemble_arg(emitter->backend, value), code[i]->type, arg_anchor(emitter, value));
  }
  text_add(out, ") { ");
  for (size_t i = first; i < values; i++) {
    emit_instruction(emitter, code[i], false);
    text_add(out, " ");
  }
  text_add(out, "}");
}

// A handler's own task gives the handler's name after its last `_`.
static bool names_its_handler(const Block *block) {
  const EntryPoint *entry = block->entry;
  const char *ending = strrchr(block->label, '_');
  return entry->preset && (entry->task < TASK_MAIN || entry->task >= TASK_FIRST_NAMED) && ending &&
         string_equal(ending + 1, entry->handler);
}

static void emit_heading(Emitter *emitter, const Block *block) {
  static const char *const statuses[] = {
      [STATUS_IDLE] = "idle", [STATUS_ACTIVE] = "active", [STATUS_BLOCK] = "block"};
  Text *out = emitter->out;
  const EntryPoint *entry = block->entry;
  text_add(out, entry->is_function ? "function " : "task ");
  isa_print_name(out, block->label);
  if (entry->preset) text_printf(out, " id(%d) status(%s)", entry->task, statuses[entry->status]);
  if (entry->waits) text_printf(out, " %s", wait_names[entry->waits]);
  if (entry->waits == WAITS_FOR_MESSAGE) text_printf(out, "(%d)", entry->queue);
  if (entry->handler && !names_its_handler(block)) {
    text_add(out, " handler(");
    isa_print_name(out, entry->handler);
    text_add(out, ")");
  }
  text_add(out, " {\n");
}

static void emit_section(const ListingSection *section) {
  Emitter *emitter = section->emitter;
  Text *out = emitter->out;
  Instr *const *code = section->code.items;
  if (section->code.count) emit_comment(section, 0, "");
  emit_heading(emitter, section->first);
  for (size_t i = 0; i < section->code.count; i++) {
    if (section->labels.items[i]) text_printf(out, "%s:\n", section->labels.items[i]);
    if (i > 0 && !ir_same_line(code[i]->at, code[i - 1]->at)) emit_comment(section, i, "  ");
    if (code[i]->role == ROLE_PROBE_CODE || code[i]->role == ROLE_PROBE_VALUE) continue;
    if (code[i]->role == ROLE_CODE) emit_cues(emitter, section->routine, code[i]);
    text_add(out, "  ");
    if (code[i]->role == ROLE_PROBE)
      emit_probe(section, i);
    else
      emit_instruction(emitter, code[i], i + 1 == section->code.count && !section->first->entry->is_function);
    end_line(emitter, code[i]->at);
  }
  text_add(out, "}");
  // The assembler takes a handler's dispatch from here.
  end_line(emitter, section->first->entry->handler ? section->first->entry->at : (Location){0});
}

void emit_routine(Emitter *emitter, const Routine *routine) {
  Arena *arena = emitter->backend->arena;
  ListingSection section = {0};
  const char *label = NULL;
  EACH_BLOCK (block, routine) {
    if (block->entry) {
      if (section.first) emit_section(&section);
      section = (ListingSection){.emitter = emitter, .routine = routine, .first = block};
    } else if (block->is_target) {
      label = label ? arena_printf(arena, "%s:\n%s", label, block->label) : block->label;
    }
    EACH_INSTR (instr, block) {
      VEC_PUSH(arena, section.code, instr);
      VEC_PUSH(arena, section.labels, label);
      label = NULL;
    }
  }
  if (section.first) emit_section(&section);
}
