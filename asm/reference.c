// Writes the instruction set's reference page.
#include "reference.h"

#include "isa/machine.h"

const char *instruction_form(Arena *arena, Opcode opcode) {
  static const char *const slots[SLOT_COUNT] = {" d =", " a", ", b", ", s"};
  Text text = {.arena = arena};
  text_add(&text, isa_ops[opcode].mnemonic);
  for (int slot = SLOT_D; slot < SLOT_COUNT; slot++)
    if (isa_has_slot(opcode, (Slot)slot)) text_add(&text, slots[slot]);
  return text_string(&text);
}

static void add_row(Text *text, Opcode opcode) {
  const OpInfo *info = &isa_ops[opcode];
  text_printf(text, "| `%s` | 0x%02x | ", instruction_form(text->arena, opcode), opcode);
  if (info->form >= FORM_UNARY) {
    Rate rate = machine_find(NULL)->rates[info->cost];
    text_printf(text, "%s | %s | %u in %u | ", type_name(info->destination), type_name(info->source),
                rate.elements, rate.cycles);
  }
  for (const char *at = info->meaning; *at; at++)
    text_printf(text, "%s%c", *at == '|' || *at == '*' ? "\\" : "", *at);
  text_add(text, " |\n");
}

void reference_format(Text *text) {
  text_add(text, "# Instructions\n\n"
                 "`asm instructions` writes this page from `lib/isa/isa.def`. [Assembly](assembly.md) "
                 "describes operands,\n"
                 "guards and vector instructions. Mnemonics follow the vendor's where those are published; "
                 "the others, and\n"
                 "all opcodes, are ours ‡.\n\n"
                 "## Control\n\n"
                 "Values have 16 bits, except the d of `loop32`.\n\n"
                 "| Instruction | Opcode | Meaning |\n|---|---|---|\n");
  for (int opcode = 0; opcode < OPCODE_COUNT; opcode++)
    if (isa_ops[opcode].form < FORM_UNARY) add_row(text, (Opcode)opcode);
  text_add(text, "\n## Elements\n\n"
                 "Each of these is a vector instruction when an operand is a descriptor. Integers wrap, and "
                 "a shift by the\n"
                 "width or more leaves only the fill. A comparison gives 1 or 0. Floats round as the float "
                 "control register\n"
                 "says, and a result that is NaN is `0x7e00` or `0x7fc00000`. The rate is elements in "
                 "cycles, on contiguous\n"
                 "memory.\n\n"
                 "| Instruction | Opcode | d | Sources | Rate | Meaning |\n|---|---|---|---|---|---|\n");
  for (int opcode = 0; opcode < OPCODE_COUNT; opcode++)
    if (isa_ops[opcode].form >= FORM_UNARY) add_row(text, (Opcode)opcode);
}
