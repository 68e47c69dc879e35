// The kinds of cue, the rules for their terms, and their text.
#include "image/cue.h"

#include "isa/machine.h"
#include "isa/text.h"

const CueKindInfo cue_kinds[CUE_KIND_COUNT] = {
    [CUE_KEEP] = {"keep", 2, 1},       [CUE_INDEX] = {"index", 2, 0},
    [CUE_UNSET] = {"unset", 2, 2},     [CUE_UNSET_REGISTER] = {"unset_register", 2, 2},
    [CUE_CALL] = {"call", 0, 0},       [CUE_FORK] = {"fork", 3, 3},
    [CUE_THREAD] = {"thread", 1, 1},   [CUE_COPY] = {"copy", 0, 0},
    [CUE_LIBRARY] = {"library", 0, 0}, [CUE_SHARED] = {"shared", 0, 0},
    [CUE_SIGNAL] = {"signal", 0, 0},   [CUE_LINE] = {"line", 1, 1},
    [CUE_BLEND] = {"blend", 0, 0},
};

const char *const cue_time_names[CUE_TIME_COUNT] = {"before", "entering", "after"};

int cue_term_operands(CueTerm term) {
  switch (term.kind) {
  case TERM_NUMBER: return 0;
  case TERM_REGISTER: return term.value < REGISTER_COUNT ? 0 : -1;
  case TERM_KEPT: return term.value ? -1 : 1;
  case TERM_OPERATION: {
    Form form = term.value < OPCODE_COUNT ? isa_ops[term.value].form : FORM_BARE;
    return form < FORM_UNARY ? -1 : form == FORM_UNARY ? 1 : form <= FORM_COMPARE ? 2 : 3;
  }
  default: return -1;
  }
}

bool cue_terms_suit(CueKind kind, CueTerms terms) {
  if (kind >= CUE_KIND_COUNT) return false;
  const CueKindInfo *info = &cue_kinds[kind];
  int depth = 0;
  VEC_EACH (term, terms) {
    int operands = cue_term_operands(*term);
    bool is_bad_number = depth < info->numbers && (term->kind != TERM_NUMBER || term->value >= CUE_NUMBERS);
    if (operands < 0 || is_bad_number || (operands && depth - operands < info->numbers)) return false;
    depth += 1 - operands;
    if (depth > CUE_STACK) return false;
  }
  int more = depth - info->arguments;
  return kind == CUE_INDEX ? more >= 0 && more % SWEEP_VALUES == 0 : more == 0;
}

// Returns how many terms it has written, since a word at a fixed address is two.
static size_t print_term(Text *text, const CueTerm *term, size_t available) {
  switch (term->kind) {
  case TERM_REGISTER: text_printf(text, "R%x", term->value); return 1;
  case TERM_KEPT: text_add(text, "kept"); return 1;
  case TERM_OPERATION: text_add(text, isa_ops[term->value].mnemonic); return 1;
  default: break;
  }
  bool is_loaded = available > 1 && term[1].kind == TERM_OPERATION && term[1].value == OP_LD16;
  text_printf(text, is_loaded ? "[0x%04x]" : term->value > INT16_MAX ? "0x%x" : "%u", term->value);
  return 1 + is_loaded;
}

void cue_print(Text *text, CueKind kind, CueTime when, const char *name, CueTerms terms) {
  text_printf(text, "//#cue %s", cue_kinds[kind].name);
  if (when != CUE_BEFORE) text_printf(text, " %s", cue_time_names[when]);
  text_add(text, " ");
  isa_print_string(text, name);
  text_add(text, " (");
  for (size_t i = 0; i < terms.count;) {
    if (i) text_add(text, ", ");
    i += print_term(text, &terms.items[i], terms.count - i);
  }
  text_add(text, ");");
}
