// Removing dead code. A register is needed if an instruction with an effect reads it, or one that computes a
// needed register. Working from the effects also finds a loop's index that only feeds itself.
#include "backend/cues.h"
#include "backend/passes.h"

typedef struct Needs {
  Backend *backend;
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

static bool is_dead(void *context, Instr *instr) {
  const Needs *needs = context;
  if (!only_computes(instr) || needs->needed[instr_written(instr)->id]) return false;
  cues_stand_in(needs->backend, instr);
  return true;
}

void remove_dead_code(Backend *backend, Routine *routine) {
  Needs needs = {.backend = backend};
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
  EACH_BLOCK (block, routine) remove_instrs(backend, block, is_dead, &needs);
  arena_free(&needs.arena);
}
