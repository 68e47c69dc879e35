// Where the temps' values are in the finished code.
//
// A *fact* says that a temp, as the source has it at this point, equals a formula of registers and spilled
// words. An instruction that assigns a temp makes one, and so does a CUE_KEEP, which stands for an assignment
// that is gone. Writing a register ends each fact that reads it. Where two ways meet, only what both know
// remains. A temp with no fact is "optimized out".
#pragma once

#include "backend/cues.h"

enum { MOST_FACTS = 96 };

typedef struct Fact {
  const void *about; // a temp, or an early instruction whose result the source does not have yet
  int words;
  Formula formula;
} Fact;

typedef struct Facts {
  const IrMark *mark; // the last one passed
  Location at;        // its place
  size_t count;
  Fact list[MOST_FACTS]; // the oldest first
} Facts;

// What a routine's instructions may name in a formula.
typedef struct FactFinder {
  Backend *backend;
  const Routine *routine;
  Arena *arena;
  Table slots;    // the IDs of its own spilled values and parameters, which nothing else writes
  Facts **starts; // by block index; NULL for one that nothing reaches
} FactFinder;

// A place in a block, for a walk through it.
typedef struct FactWalk {
  const FactFinder *finder;
  Facts *facts;   // those in force: `sides[0]`, or under a guard, that guard's
  Facts sides[2]; // for GUARD_TRUE and GUARD_FALSE, while the block has guarded instructions
  bool is_split, has_new_predicate;
  InstrList early; // those that have run before their place in the source
} FactWalk;

// Hides each temp that one thread's registers cannot speak for. It precedes the rest.
void hide_temps_of_several_threads(const Backend *backend);
FactFinder find_facts(Backend *backend, Arena *arena, const Routine *routine);

// For each instruction of the block in turn: enter it, pass its `before` cues, run it, pass the rest.
void walk_start(FactWalk *walk, const FactFinder *finder, const Block *block);
void walk_enter(FactWalk *walk, const Instr *instr);
void walk_pass_cue(FactWalk *walk, const CodeCue *cue);
// Running it has two halves. Between them, it is under way.
void walk_overwrite(FactWalk *walk, const Instr *instr);
void walk_assign(FactWalk *walk, Instr *instr);

// Not known, if there is no fact.
Formula fact_about(const Facts *facts, const void *about);
// The sum, at a width of so many words. It is not known if it would have too many terms.
Formula formula_add(Formula a, Formula b, uint32_t factor_of_b, int words);

// A branch has a guard too, but it changes nothing either way.
static inline bool instr_is_predicated(const Instr *instr) {
  return instr->guard != GUARD_NONE && instr->opcode != OP_JMP;
}

static inline Formula constant_formula(uint32_t value) {
  return (Formula){.is_known = true, .addend = value};
}

static inline Formula place_formula(bool in_memory, uint32_t place) {
  return (Formula){.is_known = true, .terms = {{1, in_memory, (uint16_t)place}}};
}
