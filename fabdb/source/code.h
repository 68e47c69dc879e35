// A kernel's scopes (image/scopes.h), indexed for the debugger's questions. Instructions are known here by
// their numbers, as in the scopes.
#pragma once

#include "base/table.h"
#include "image/kernel.h"

typedef struct Change {
  int32_t point;
  Formula formula;
} Change;

typedef struct EntryFacts {
  int32_t frame;       // the nearest frame entry of its scope, or NO_INDEX
  int32_t context;     // the nearest frame or arm
  int32_t root;        // the outermost entry
  uint32_t moving;     // how many entries of its scope move
  VEC(Change) changes; // ascending
} EntryFacts;

typedef struct Code {
  const Kernel *kernel;
  // The image's, with an entry for each plain variable too. Code that has none, as from an older release or
  // written by hand, gets a frame for each task and function, and a stop wherever its line changes.
  Scopes scopes;
  EntryFacts *entries;
  Table globals;        // by name, each a ScopeEntry
  int32_t *first_point; // by instruction, and one more: the first point of it or of a later one
  int32_t *plain_point; // by instruction: the point that holds just before it, or NO_INDEX
} Code;

Code code_of_kernel(Arena *arena, const Kernel *kernel);

// NO_INDEX if none starts there.
int32_t code_instruction_at(const Code *code, uint16_t address);

static inline uint16_t code_address(const Code *code, uint32_t instruction) {
  return code->kernel->notes.items[instruction].address;
}

static inline const ScopePoint *code_point(const Code *code, int32_t point) {
  return &code->scopes.points.items[point];
}

static inline const ScopeEntry *code_entry(const Code *code, int32_t entry) {
  return &code->scopes.entries.items[entry];
}

// Whether the point belongs to that probe, or with NO_INDEX, to the instruction itself before it runs.
bool point_is_at(const ScopePoint *point, int32_t probe);
// The point at which a thread that has just come there is shown: the first stop, or else the plain one.
int32_t code_arrival(const Code *code, uint32_t instruction, int32_t probe);
// The one for while the instruction is under way.
int32_t code_inside(const Code *code, uint32_t instruction);
Formula code_formula(const Code *code, int32_t entry, int32_t point);
// The entry that a name means in a scope, or NO_INDEX.
int32_t code_find_name(const Code *code, int32_t scope, const char *name);
// "" for nowhere.
const char *code_file(const Code *code, SourceLine at);
