// The verifier of the machine IR. The rules grow with the level: a sound control-flow graph and well-formed
// instructions from the start, then registers that never hold two live values, and at last instructions that
// the machine has and variables that do not overlap.
#include "backend/liveness.h"
#include "backend/passes.h"

typedef struct MirVerifier {
  Backend *backend;
  IrLevel level;
  Flaw flaw;
  Arena arena;
  Table finished; // the routines before this one, by address
  const Routine *routine;
} MirVerifier;

static bool require(MirVerifier *verifier, bool holds, const char *rule) {
  return flaw_unless(&verifier->flaw, holds, rule);
}

// ---- Instructions

static void verify_reg(MirVerifier *verifier, const Reg *reg) {
  const Routine *routine = verifier->routine;
  require(verifier, reg->id < routine->regs.count && routine->regs.items[reg->id] == reg,
          "a virtual register is used by its own routine");
  if (verifier->level < LEVEL_ALLOCATED) return;
  require(verifier,
          reg->number >= 0 && reg->number < REGISTER_COUNT && reg->number % type_words(reg->type) == 0,
          "each value has a register or an even pair");
}

static void verify_descriptor(MirVerifier *verifier, const Instr *instr, Arg arg) {
  const Desc *desc = arg.desc;
  require(verifier, verifier->level < LEVEL_ALLOCATED || !arg.reg,
          "an `ldt` adds a descriptor's run-time base");
  require(verifier, !desc->add_index || instr->args[AT_INDEX].reg, "an indexed descriptor has its index");
  require(verifier, (desc->done != DONE_NOTHING) == (desc->continuation && desc->continuation->entry),
          "a transfer signals a task just when it names one");
  require(verifier, desc->microthread == MAIN_THREAD || !instr_written(instr),
          "a microthread writes no register");
}

static void verify_slot(MirVerifier *verifier, const Instr *instr, Slot slot) {
  Arg arg = instr->args[slot];
  bool counts = instr->opcode == OP_LOOP16 || instr->opcode == OP_LOOP32;
  bool awaits_target = counts && slot == SLOT_A && verifier->level < LEVEL_LINEAR;
  require(verifier, (arg.kind != ARG_NONE) == (isa_has_slot(instr->opcode, slot) && !awaits_target),
          "an instruction has the operands of its opcode");
  require(verifier, slot != SLOT_S || arg.kind != ARG_MEMORY, "an instruction's last operand is not memory");
  if (arg.kind == ARG_REGISTER)
    require(verifier, type_words(arg.reg->type) == isa_operand_words(instr->opcode, slot),
            "a register has the width of its operand");
  if (arg.kind == ARG_TASK)
    require(verifier, arg.block->entry && arg.block->entry->task != NO_INDEX,
            "a task that is named has an ID");
  if (arg.desc) verify_descriptor(verifier, instr, arg);
}

static void verify_instr(MirVerifier *verifier, const Instr *instr) {
  for (int at = 0; at < ARGS_PER_INSTR; at++)
    if (instr->args[at].reg) verify_reg(verifier, instr->args[at].reg);
  if (instr->role == ROLE_PROBE_VALUE || instr->role == ROLE_PROBE) return;
  for (Slot slot = SLOT_D; slot < SLOT_COUNT; slot++) verify_slot(verifier, instr, slot);
  uintptr_t callee = (uintptr_t)instr->callee;
  require(verifier,
          (instr->opcode == OP_CALL) == (table_get(&verifier->finished, &callee, sizeof callee) != NULL),
          "a call is of an earlier routine");
  require(verifier, instr->role == ROLE_CODE || instr_written(instr), "a probe's code only writes registers");
  if (verifier->level < LEVEL_LINEAR || verifier->flaw.rule) return;
  Instruction instruction = assemble_instr(verifier->backend, instr);
  require(verifier, !isa_validate(&instruction), "the machine has each instruction");
}

// ---- Blocks

static bool is_in_routine(const Routine *routine, const Block *block) {
  return block && block->index < routine->blocks.count && routine->blocks.items[block->index] == block;
}

static void verify_ending(MirVerifier *verifier, const Block *block, bool has_predicate) {
  const Instr *last = block->code.count ? block->code.items[block->code.count - 1] : NULL;
  switch (block->ending) {
  case END_BRANCH: require(verifier, has_predicate, "a block sets P0 before it uses it"); break;
  case END_COUNT:
    require(verifier, last && (last->opcode == OP_LOOP16 || last->opcode == OP_LOOP32),
            "a counted loop ends with its count");
    break;
  case END_YIELD: require(verifier, block->next->entry, "a task starts after each yield"); break;
  case END_RETURN: require(verifier, verifier->routine->return_address, "only a function returns"); break;
  case END_LEAVE: require(verifier, block->taken && block->taken->entry, "a handler leaves to a task"); break;
  default: break;
  }
}

static void verify_block(MirVerifier *verifier, const Block *block) {
  bool has_predicate = false;
  InstrRole role = ROLE_CODE;
  EACH_INSTR (instr, block) {
    flaw_look_at(&verifier->flaw, instr->at);
    verify_instr(verifier, instr);
    require(verifier, instr->guard == GUARD_NONE || has_predicate, "a block sets P0 before it uses it");
    has_predicate |= instr->args[SLOT_D].kind == ARG_PREDICATE;
    require(verifier, instr->role >= role, "nothing stands between the parts of a probe");
    role = instr->role == ROLE_PROBE ? ROLE_CODE : instr->role;
  }
  flaw_look_at(&verifier->flaw, block->at);
  require(verifier, role == ROLE_CODE, "nothing stands between the parts of a probe");
  if (verifier->level < LEVEL_LINEAR) verify_ending(verifier, block, has_predicate);
}

static bool verify_graph(MirVerifier *verifier) {
  const Routine *routine = verifier->routine;
  uint32_t *ways_in = ARENA_ARRAY(&verifier->arena, uint32_t, routine->blocks.count);
  require(verifier, routine->blocks.items[0]->entry, "a routine starts with an entry");
  EACH_BLOCK (block, routine) {
    flaw_look_at(&verifier->flaw, block->at);
    require(verifier, is_in_routine(routine, block), "blocks are numbered in order");
    Block *successors[2];
    for (int i = block_successors(block, successors); i-- > 0;)
      if (require(verifier, is_in_routine(routine, successors[i]), "a block leads to blocks of its routine"))
        ways_in[successors[i]->index]++;
  }
  // `linearize` may replace a jump by an exit, and nothing after it counts predecessors.
  for (size_t i = 0; verifier->level < LEVEL_LINEAR && i < routine->blocks.count; i++)
    require(verifier, routine->blocks.items[i]->predecessors == ways_in[i],
            "a block counts its predecessors");
  return !verifier->flaw.rule;
}

// ---- Allocation

static void verify_allocation(MirVerifier *verifier) {
  const Routine *routine = verifier->routine;
  Liveness liveness = find_liveness(&verifier->arena, routine);
  uint16_t *live = ARENA_ARRAY(&verifier->arena, uint16_t, liveness.starts[routine->blocks.count]);
  flaw_look_at(&verifier->flaw, routine->function->at);
  EACH_POINTER (Reg, reg, routine->regs) {
    VEC_EACH (span, liveness.spans[reg->id]) {
      uint16_t mask = reg_mask(reg, reg->number);
      require(verifier, (routine->clobbers & mask) == mask,
              "a routine declares the registers that it changes");
      for (uint32_t at = span->first; at <= span->last; at++) {
        require(verifier, !(live[at] & mask), "a register holds one live value at a time");
        live[at] |= mask;
      }
    }
  }
  EACH_BLOCK (block, routine) {
    flaw_look_at(&verifier->flaw, block->at);
    require(verifier, block->ending != END_YIELD || !live[end_position(&liveness, block)],
            "no register is live when a task ends");
    for (size_t i = 0; i < block->code.count; i++) {
      const Routine *callee = block->code.items[i]->callee;
      require(verifier, !callee || !(callee->clobbers & live[read_position(&liveness, block, i)]),
              "a call changes no live register");
    }
  }
}

// Frames share their words, and the source may lay variables over one another, so those are left out.
static void verify_addresses(MirVerifier *verifier) {
  bool *taken = ARENA_ARRAY(&verifier->arena, bool, MEMORY_WORDS);
  EACH_POINTER (IrObject, object, verifier->backend->program->objects) {
    const Datum *datum = datum_of(verifier->backend, object);
    if (!datum->used || object->alias || object->address != NO_INDEX) continue;
    flaw_look_at(&verifier->flaw, object->at);
    if (!require(verifier,
                 datum->address % object->align == 0 && datum->address + object->words <= MEMORY_WORDS,
                 "a variable is aligned and inside memory"))
      return;
    for (uint32_t word = datum->address; !object->owner && word < datum->address + object->words; word++) {
      require(verifier, !taken[word], "variables do not overlap");
      taken[word] = true;
    }
  }
}

Flaw mir_verify(Backend *backend, IrLevel level) {
  MirVerifier verifier = {.backend = backend, .level = level};
  EACH_ROUTINE (routine, backend) {
    verifier.routine = routine;
    if (!verify_graph(&verifier)) break;
    EACH_BLOCK (block, routine) verify_block(&verifier, block);
    if (level == LEVEL_ALLOCATED && !verifier.flaw.rule) verify_allocation(&verifier);
    uintptr_t address = (uintptr_t)routine;
    table_put(&verifier.arena, &verifier.finished, &address, sizeof address, routine);
  }
  if (level == LEVEL_LINEAR) verify_addresses(&verifier);
  arena_free(&verifier.arena);
  return verifier.flaw;
}
