// Register allocation.
//
// liveness.h numbers the positions of a routine, and says at which of them each value is live. This pass
// keeps a mask of the registers that are taken at each position. A call takes those that its callee may
// change, and the end of a task takes all, since any other task may run next. Values then choose in order of
// their density, which is their expected uses divided by the length of their life, and each takes a register
// that is free wherever it is live.
//
// A value that finds none is spilled: it lives in memory for its whole life. That is cheap here, as most
// operands may be memory. Where one has to be a register, a new value is loaded for that one instruction, and
// the allocation starts again.
#include "backend/cues.h"
#include "backend/liveness.h"
#include "backend/passes.h"

#include <stdlib.h>

enum { ALL_REGISTERS = (1 << REGISTER_COUNT) - 1 };
// A use that would need a load counts this many times one that memory could serve.
enum { LOAD_COST = 4 };

// Earlier ranks choose first.
typedef enum Rank { RANK_FIXED, RANK_RELOAD, RANK_PROBE, RANK_BESIDE_FIXED, RANK_OTHER } Rank;

typedef struct Candidate {
  Reg *reg;
  const Reg *partner; // it is moved to or from this one, so they had best share a register
  Rank rank;
  double weight, density;
} Candidate;

typedef struct Allocator {
  Backend *backend;
  Routine *routine;
  size_t first_reload; // registers from this ID on live for one instruction
  Arena arena;         // for one round
  Liveness liveness;
  uint16_t *taken; // by position
} Allocator;

// A microthread must copy its scalars, as their memory may change while it runs.
static bool needs_register(const Instr *instr, int at) {
  if (instr->args[at].kind != ARG_REGISTER) return true;
  return at == SLOT_S || at == AT_COUNT || (at != AT_LEFT && at != AT_TURNS && instr_on_microthread(instr));
}

static void mark_clobbers(Allocator *allocator) {
  const Liveness *liveness = &allocator->liveness;
  Routine *routine = allocator->routine;
  allocator->taken = ARENA_ARRAY(&allocator->arena, uint16_t, liveness->starts[routine->blocks.count]);
  if (routine->is_thread) allocator->taken[0] = ALL_REGISTERS;
  routine->clobbers = 0;
  EACH_BLOCK (block, routine) {
    for (size_t i = 0; i < block->code.count; i++) {
      const Routine *callee = block->code.items[i]->callee;
      if (!callee) continue;
      allocator->taken[read_position(liveness, block, i)] = callee->clobbers;
      routine->clobbers |= callee->clobbers;
    }
    if (block->ending == END_YIELD)
      allocator->taken[end_position(liveness, block)] = routine->clobbers = ALL_REGISTERS;
  }
}

static void pair_up(Candidate *candidate, const Reg *partner) {
  if (!candidate->partner || !candidate->partner->fixed) candidate->partner = partner;
  if (partner->fixed && candidate->rank > RANK_BESIDE_FIXED) candidate->rank = RANK_BESIDE_FIXED;
}

static void weigh_instr(Candidate *candidates, const Instr *instr, double weight) {
  for (int at = 0; at < ARGS_PER_INSTR; at++) {
    const Reg *reg = instr->args[at].reg;
    if (reg) candidates[reg->id].weight += needs_register(instr, at) ? LOAD_COST * weight : weight;
  }
  const Reg *result = instr_written(instr);
  if (!result) return;
  if (instr->role == ROLE_PROBE_CODE && candidates[result->id].rank > RANK_PROBE)
    candidates[result->id].rank = RANK_PROBE;
  if (instr_is_move(instr) && instr->args[SLOT_A].kind == ARG_REGISTER) {
    pair_up(&candidates[result->id], instr->args[SLOT_A].reg);
    pair_up(&candidates[instr->args[SLOT_A].reg->id], result);
  }
}

static int by_priority(const void *left, const void *right) {
  const Candidate *a = left, *b = right;
  if (a->rank != b->rank) return a->rank < b->rank ? -1 : 1;
  if (a->density != b->density) return a->density > b->density ? -1 : 1;
  return a->reg->id < b->reg->id ? -1 : 1;
}

static Candidate *rank_candidates(Allocator *allocator) {
  const Routine *routine = allocator->routine;
  Candidate *candidates = ARENA_ARRAY(&allocator->arena, Candidate, routine->regs.count);
  for (size_t i = 0; i < routine->regs.count; i++) {
    Reg *reg = routine->regs.items[i];
    if (!reg->fixed) reg->number = NO_INDEX;
    Rank rank = reg->fixed ? RANK_FIXED : i >= allocator->first_reload ? RANK_RELOAD : RANK_OTHER;
    candidates[i] = (Candidate){.reg = reg, .rank = rank};
  }
  EACH_BLOCK (block, routine) {
    EACH_INSTR (instr, block) weigh_instr(candidates, instr, block->weight);
  }
  for (size_t i = 0; i < routine->regs.count; i++) {
    uint32_t length = 1;
    VEC_EACH (span, allocator->liveness.spans[i]) length += span->last - span->first + 1;
    candidates[i].density = candidates[i].weight / length;
  }
  qsort(candidates, routine->regs.count, sizeof *candidates, by_priority);
  return candidates;
}

static unsigned registers_taken(const Allocator *allocator, const LiveSpans *spans) {
  unsigned taken = 0;
  VEC_EACH (span, *spans) {
    for (uint32_t at = span->first; at <= span->last && taken != ALL_REGISTERS; at++)
      taken |= allocator->taken[at];
  }
  return taken;
}

// A single word goes beside another if it can, which leaves whole pairs free.
static int choose_register(const Candidate *candidate, unsigned taken) {
  const Reg *reg = candidate->reg, *partner = candidate->partner;
  if (partner && partner->number != NO_INDEX && !(taken & reg_mask(reg, partner->number)))
    return partner->number;
  int words = type_words(reg->type), choice = NO_INDEX;
  for (int number = 0; number < REGISTER_COUNT; number += words) {
    if (taken & reg_mask(reg, number)) continue;
    if (words == 2 || (taken >> (number ^ 1) & 1)) return number;
    if (choice == NO_INDEX) choice = number;
  }
  return choice;
}

// False if some value that is used found no register.
static bool assign_registers(Allocator *allocator) {
  const Candidate *candidates = rank_candidates(allocator);
  bool complete = true;
  for (size_t i = 0; i < allocator->routine->regs.count; i++) {
    Reg *reg = candidates[i].reg;
    const LiveSpans *spans = &allocator->liveness.spans[reg->id];
    if (!spans->count) continue;
    if (!reg->fixed) reg->number = choose_register(&candidates[i], registers_taken(allocator, spans));
    complete &= reg->number != NO_INDEX;
    if (reg->number == NO_INDEX) continue;
    uint16_t mask = reg_mask(reg, reg->number);
    allocator->routine->clobbers |= mask;
    VEC_EACH (span, *spans) {
      for (uint32_t at = span->first; at <= span->last; at++) allocator->taken[at] |= mask;
    }
  }
  return complete;
}

static void spill_arg(Allocator *allocator, InstrList *code, Instr *instr, int at) {
  Backend *backend = allocator->backend;
  Arg *arg = &instr->args[at];
  Reg *reg = arg->reg;
  if (!reg->home) {
    reg->home = routine_new_slot(backend, allocator->routine, reg->type, reg->name);
    if (allocator->routine->is_thread) reg->home->owner = NULL;
  }
  Arg home = arg_memory(reg->home, 0);
  if (!needs_register(instr, at)) {
    *arg = home;
    return;
  }
  arg->reg = routine_new_reg(backend, allocator->routine, reg->type, reg->name);
  Instr *load = instr_new(backend, move_opcode(reg->type), arg_register(arg->reg), home, instr->at);
  load->role = instr->role;
  load->before = instr->before;
  instr->before = (CodeCues){0};
  VEC_PUSH(backend->arena, *code, load);
}

static void spill_block(Allocator *allocator, Block *block) {
  InstrList code = {0};
  EACH_INSTR (instr, block) {
    for (int at = 0; at < ARGS_PER_INSTR; at++)
      if (instr->args[at].reg && instr->args[at].reg->number == NO_INDEX)
        spill_arg(allocator, &code, instr, at);
    VEC_PUSH(allocator->backend->arena, code, instr);
    // A probe cannot write memory. If its values do not fit in the registers, real instructions compute them.
    if (instr->args[SLOT_D].kind != ARG_MEMORY) continue;
    for (size_t i = code.count; i-- > 0 && code.items[i]->role == ROLE_PROBE_CODE;)
      code.items[i]->role = ROLE_CODE;
  }
  block->code = code;
}

static bool moves_onto_itself(void *context, Instr *instr) {
  (void)context;
  Arg d = instr->args[SLOT_D], a = instr->args[SLOT_A];
  if (!instr_is_move(instr) || d.kind != a.kind) return false;
  if (d.kind == ARG_REGISTER) return d.reg->number == a.reg->number;
  return arg_equal(d, a) && !d.reg && d.object && d.object->storage == STORAGE_HIDDEN && instr_is_pure(instr);
}

void allocate_registers(Backend *backend, Routine *routine) {
  Allocator allocator = {.backend = backend, .routine = routine, .first_reload = routine->regs.count};
  cues_note_results(routine);
  // Each round puts at least one value in memory. Reloads always fit, as an instruction has few operands.
  for (bool complete = false; !complete;) {
    allocator.arena = (Arena){0};
    allocator.liveness = find_liveness(&allocator.arena, routine);
    mark_clobbers(&allocator);
    complete = assign_registers(&allocator);
    if (complete) cues_find_registers(backend, routine, &allocator.liveness);
    arena_free(&allocator.arena);
    for (size_t i = 0; !complete && i < routine->blocks.count; i++)
      spill_block(&allocator, routine->blocks.items[i]);
  }
}

void remove_idle_moves(Backend *backend, Routine *routine) {
  EACH_BLOCK (block, routine) remove_instrs(backend, block, moves_onto_itself, NULL);
}
