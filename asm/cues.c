// Cues, which stand before their instructions in a listing. lib/image/cue.h says what they are.
#include "assembler.h"

static void add_term(Assembler *assembler, Cue *cue, CueTermKind kind, uint32_t value) {
  VEC_PUSH(assembler->arena, cue->terms, (CueTerm){kind, value});
}

// A bare word is `kept` or a mnemonic. The rest is read as an operand is.
static void read_term(Assembler *assembler, const AsmValue *value, Cue *cue) {
  if (asm_value_is_word(value, "kept")) {
    add_term(assembler, cue, TERM_KEPT, 0);
    return;
  }
  for (uint32_t opcode = 0; opcode < OPCODE_COUNT; opcode++) {
    if (!asm_value_is_word(value, isa_ops[opcode].mnemonic)) continue;
    add_term(assembler, cue, TERM_OPERATION, opcode);
    return;
  }
  Operand operand = operand_build(assembler, value, value->letter ? TYPE_U16 : TYPE_U32);
  if (value->letter && operand.kind != OPERAND_REGISTER)
    say_error(assembler->diagnostics, CODE_BAD_CUE, value->at,
              "bad cue: a register must stand alone, from R0 to Rf");
  add_term(assembler, cue, value->letter ? TERM_REGISTER : TERM_NUMBER,
           value->letter ? operand.number : operand.value);
  if (value->bracketed) add_term(assembler, cue, TERM_OPERATION, OP_LD16);
}

static void add_cue(Assembler *assembler, const Statement *statement, uint16_t address) {
  const AttributeRule rules[] = {
      {cue_time_names[CUE_ENTERING], 0, 0, false}, {cue_time_names[CUE_AFTER], 0, 0, false}, {0}};
  if (!attributes_check(assembler, statement, statement->attributes, rules)) return;
  const char *kinds[CUE_KIND_COUNT];
  for (int kind = 0; kind < CUE_KIND_COUNT; kind++) kinds[kind] = cue_kinds[kind].name;
  int errors = assembler->diagnostics->errors;
  Cue cue = {.address = address,
             .kind = (CueKind)asm_value_choice(assembler, &statement->region, kinds, CUE_KIND_COUNT),
             .name = statement->name.name,
             .at = source_line_of(assembler, statement)};
  for (CueTime when = CUE_ENTERING; when < CUE_TIME_COUNT; when++)
    if (attribute_find(statement->attributes, cue_time_names[when])) cue.when = when;
  VEC_EACH (value, statement->values) read_term(assembler, value, &cue);
  if (assembler->diagnostics->errors == errors && !cue_terms_suit(cue.kind, cue.terms))
    say_error(assembler->diagnostics, CODE_BAD_CUE, statement->at,
              "bad cue: its terms do not give the %d arguments of `%s`", cue_kinds[cue.kind].arguments,
              kinds[cue.kind]);
  VEC_PUSH(assembler->arena, assembler->kernel.cues, cue);
}

void cues_add(Assembler *assembler, const Statement *instruction, uint16_t address) {
  VEC_EACH (cue, instruction->cues) add_cue(assembler, *cue, address);
}
