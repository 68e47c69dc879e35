// What a debugger needs to show a kernel as its source has it: types, the names in scope, and their places.
//
// Each *entry* is a name, and links to the one that was declared before it. So one entry stands for a whole
// *scope*: itself and all that it leads to. A frame entry ends the names of one function. If the function
// was inlined, the chain goes on with its caller's scope at the call.
//
//   function f(xp n) { xp s <- 0; ∀i in [0, n) s <+- i; }         i → s → n → frame f → ...
//
// A *point* gives the line and the scope of an instruction, and of those after it up to the next point. It
// also lists the entries whose formulas have changed since the points before it. A *formula* gives a number
// from the machine's state, as `8 - R3` gives the index of a loop that counts down in R3.
#pragma once

#include "base/text.h"
#include "isa/isa.h"

enum { NO_INDEX = -1 };

// `file` indexes the files of its kernel, or of its Scopes. Line 0 is nowhere.
typedef struct SourceLine {
  uint32_t file, line;
} SourceLine;

// Images store the values of the enums here, so add only at the end.
typedef enum SourceKind { SOURCE_NUMBER, SOURCE_ARRAY, SOURCE_STRUCT, SOURCE_UNION, SOURCE_KINDS } SourceKind;

// Types name only types that come before them.
typedef struct SourceMember {
  const char *name;
  uint32_t type, offset; // the latter in words
} SourceMember;

typedef struct SourceType {
  SourceKind kind;
  const char *name; // of a number's type, a struct, a union or an array's dimension; may be ""
  uint32_t words;
  ScalarType scalar;
  uint32_t element, count; // an array's count is 0 if only the run knows it
  int32_t stride;          // in words; a view's may be anything
  VEC(SourceMember) members;
} SourceType;

enum { FORMULA_TERMS = 2, DEEPEST_TYPE = 64 };

// A register or a word of memory, with the next one if the value has 32 bits. A factor of 0 is no term.
typedef struct FormulaTerm {
  uint32_t factor;
  bool in_memory;
  uint16_t place;
} FormulaTerm;

// The sum wraps at the value's width.
typedef struct Formula {
  bool is_known;
  uint32_t addend;
  FormulaTerm terms[FORMULA_TERMS];
} Formula;

typedef enum EntryKind {
  ENTRY_VALUE,  // its formula gives a number's bits
  ENTRY_OBJECT, // its formula gives an address
  ENTRY_FRAME,  // `main`, a function or a handler; the formula of one that is called gives its return address
  ENTRY_ARM,    // what follows is a child of a `parallel` or a background transfer; it hides no name
  ENTRY_KINDS
} EntryKind;

typedef struct ScopeEntry {
  EntryKind kind;
  const char *name;
  int32_t outer; // an earlier entry, or NO_INDEX
  uint32_t type;
  bool has_length; // its outer entry has no name, and is the count of its outermost dimension
  Formula fixed;   // if this is known, it holds at every point
  SourceLine at;   // of a frame that has an outer entry: where its caller stands
} ScopeEntry;

typedef enum PointKind {
  POINT_BEFORE, // holds just before an instruction
  POINT_INSIDE, // for one instruction only: while a call or a vector instruction is under way
  POINT_PROBE,  // likewise: at a probe that stands before the instruction
  POINT_KINDS
} PointKind;

// Whether a debugger may stop at a point, which is so only at its first instruction.
typedef enum PointStop {
  STOP_NEVER,
  STOP_AT_STATEMENT,
  STOP_AT_TURN, // the body of a loop that is all on one line
  POINT_STOPS
} PointStop;

typedef struct FormulaChange {
  uint32_t entry;
  Formula formula;
} FormulaChange;

typedef struct ScopePoint {
  uint32_t instruction; // its number among the kernel's; these ascend
  PointKind kind;
  PointStop stop;
  bool is_guarded; // the formulas hold only if the instruction's guard does
  int32_t scope;   // or NO_INDEX
  SourceLine at;
  VEC(FormulaChange) changes;
  uint32_t probe; // of a POINT_PROBE: its number among the kernel's
} ScopePoint;

// Of the entries that *move*, a point keeps up the formulas of only so many, from the innermost.
enum { FOLLOWED_ENTRIES = 64 };

static inline bool entry_moves(const ScopeEntry *entry) {
  return entry->kind <= ENTRY_OBJECT && !entry->fixed.is_known;
}

typedef struct Scopes {
  Strings files;
  VEC(SourceType) types;
  VEC(ScopeEntry) entries;
  uint32_t globals; // so many of the first entries are in scope everywhere; a plain variable has none
  VEC(ScopePoint) points;
  bool keeps_all; // it was compiled with `debug`
} Scopes;

extern const char *const source_kind_names[SOURCE_KINDS], *const entry_kind_names[ENTRY_KINDS],
                                                              *const point_kind_names[POINT_KINDS],
                                                                  *const point_stop_names[POINT_STOPS];

bool formulas_equal(const Formula *a, const Formula *b);
// Whether every index is in range, for a kernel of so many instructions and probes.
bool scopes_are_sound(const Scopes *scopes, size_t instructions, size_t probes);
// The lines that end a listing. With a `seal`, the assembler keeps them only if scopes_seal of the text
// above them is the same.
void scopes_print(Text *text, const Scopes *scopes, size_t instructions, const uint32_t *seal);
uint32_t scopes_seal(const char *listing, size_t length);
// How much of a listing comes before its scopes.
size_t scopes_start(const char *listing);
