// The descriptor registers that can be loaded: see ../cores/expect.h.
#include "fast/cores/expect.h"
#include "fast/native/compiler.h"

enum { DESCRIBED_PIECES = 7 };
_Static_assert(sizeof(Described) == DESCRIBED_PIECES * sizeof(int32_t), "padding would spoil comparisons");

// Compares each register that the op expects something of, or stores that in it.
static void go_through_registers(Compiler *compiler, const Expectation *expected, bool stores) {
  Code *code = &compiler->code;
  x86(code, X_LOAD | X_64, RDX, IN_CORE(extras));
  x86(code, X_TEST | X_64, RDX, rm_register(RDX));
  x86_jump(code, IF_EQUAL, compiler->decline);
  x86(code, X_LOAD | X_64, RDX, rm_at(RDX, offsetof(Extras, loaded)));
  for (Slot slot = SLOT_D; slot < SLOT_S; slot++) {
    int32_t pieces[DESCRIBED_PIECES];
    memcpy(pieces, &expected->described[slot], sizeof pieces);
    for (int i = 0; expected->loaded_slots[slot] && i < DESCRIBED_PIECES; i++) {
      Rm piece =
          rm_at(RDX, ((expected->loaded_slots[slot] - 1) * DESCRIBED_PIECES + i) * (int64_t)sizeof *pieces);
      x86_set(code, RAX, (uint32_t)pieces[i]);
      x86(code, stores ? X_STORE : X_CMP, RAX, piece);
      if (!stores) x86_jump(code, IF_NOT_EQUAL, compiler->decline);
    }
  }
}

void descriptors_check(Compiler *compiler, const FastOp *op) {
  go_through_registers(compiler, op->expected, false);
  x86(&compiler->code, X_LOAD | X_64, RAX, IN_FRAME(fast));
  x86_with(&compiler->code, X_ADD | X_64, rm_at(RAX, offsetof(FastBand, taken[SHORTCUT_EXPECTED])), 1);
}

void descriptors_load(Compiler *compiler, const FastOp *op) {
  Code *code = &compiler->code;
  int32_t from = (int32_t)op->op->instruction.operands[SLOT_A].value;
  uint64_t words;
  _Static_assert(sizeof words == DESCRIPTOR_WORDS * sizeof(uint16_t), "one comparison reads a descriptor");
  memcpy(&words, compiler->program->kernel->data.items + from, sizeof words);
  x86_set(code, RAX, words);
  x86(code, X_CMP | X_64, RAX, memory_word(from));
  x86_jump(code, IF_NOT_EQUAL, compiler->decline);
  go_through_registers(compiler, op->expected, true);
  x86_with(code, X_ADD, rm_register(NOW), op->cycles);
}
