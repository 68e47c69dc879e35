// One element of any instruction, the portable element loops, and the choice of loop for the host.
#include "isa/compute.h"

#include "isa/avx2.h"
#include "isa/element.h"
#include "isa/host.h"

uint32_t isa_compute(Opcode opcode, Rounding rounding, uint32_t a, uint32_t b, uint32_t c) {
  return isa_element(opcode, rounding, a, b, c);
}

SPECIALIZED void run_in_order(Opcode opcode, const Elements *elements) {
  Run d = elements->d, a = elements->a, b = elements->b;
  ElementShape shape = element_shape(opcode);
  int d_words = type_words(shape.destination), words = type_words(shape.source);
  if (shape.form < FORM_UNARY) return;
  for (ptrdiff_t i = 0; i < (ptrdiff_t)elements->count; i++) {
    uint16_t *result = d.at + i * d.stride;
    uint32_t first = element_load(a.at + i * a.stride, words);
    uint32_t second = shape.form == FORM_UNARY ? 0 : element_load(b.at + i * b.stride, words);
    uint32_t third = shape.form == FORM_ACCUMULATE ? element_load(result, d_words) : elements->s;
    element_store(result, d_words, isa_element(opcode, elements->rounding, first, second, third));
  }
}

#define ISA_OP(name, ...)                                                                                    \
  static void portable_##name(const Elements *elements) {                                                    \
    run_in_order(OP_##name, elements);                                                                       \
  }
#include "isa/isa.def"
#undef ISA_OP

static ElementLoop *const portable_loops[OPCODE_COUNT] = {
#define ISA_OP(name, ...) portable_##name,
#include "isa/isa.def"
#undef ISA_OP
};

ElementLoop *isa_element_loop(Opcode opcode, bool portable) {
  ElementLoop *fast = portable || !host_is_wide() ? NULL : avx2_element_loop(opcode);
  return fast ? fast : portable_loops[opcode];
}
