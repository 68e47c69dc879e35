// Removing dead code. A register is needed if an instruction with an effect reads it, or one that computes a
// needed register. Working from the effects also finds a loop's index that only feeds itself.
#include "backend/passes.h"

typedef struct Needs {
  Arena arena;
  bool *needed;           // by register ID
  InstrList *definitions; // likewise
  VEC(const Reg *) work;
} Needs;

static bool only_computes(const Instr *instr) {
  return instr_written(instr) && instr_is_pure(instr);
}

static void need_sources(Needs *needs, const Instr *instr) {
  for (int at = 0; at < ARGS_PER_INSTR; at++) {
    const Reg *reg = instr_read(instr, at);
    if (!reg || needs->needed[reg->id]) continue;
    needs->needed[reg->id] = true;
    VEC_PUSH(&needs->arena, needs->work, reg);
  }
}

void remove_dead_code(Backend *backend, Routine *routine) {
  (void)backend;
  Needs needs = {0};
  needs.needed = ARENA_ARRAY(&needs.arena, bool, routine->regs.count);
  needs.definitions = ARENA_ARRAY(&needs.arena, InstrList, routine->regs.count);
  EACH_BLOCK (block, routine) {
    EACH_INSTR (instr, block) {
      if (only_computes(instr))
        VEC_PUSH(&needs.arena, needs.definitions[instr_written(instr)->id], instr);
      else
        need_sources(&needs, instr);
    }
  }
  while (needs.work.count) {
    const Reg *reg = needs.work.items[--needs.work.count];
    VEC_EACH (definition, needs.definitions[reg->id]) need_sources(&needs, *definition);
  }
  EACH_BLOCK (block, routine) {
    size_t kept = 0;
    EACH_INSTR (instr, block) {
      if (!only_computes(instr) || needs.needed[instr_written(instr)->id]) block->code.items[kept++] = instr;
    }
    block->code.count = kept;
  }
  arena_free(&needs.arena);
}
