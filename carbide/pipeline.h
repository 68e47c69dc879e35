// The compiler's passes, as one table, and a kernel on its way through them.
#pragma once

#include "backend/mir.h"
#include "compile.h"
#include "lower/lower.h"

// What is given up because the kernel did not fit in a PE with it. IrProgram describes most of these.
enum {
  THRIFT_OWN_CODE = 1, // the vendor's kind of code
  THRIFT_FRUGAL = 2,
  THRIFT_SPARING = 4,
  THRIFT_COMPACT = 8,
  THRIFT_TRANSFERS = 16, // the turns of transfers, under `debug`
  THRIFT_OPTIMIZED = 32, // all else that `debug` keeps
};

// Start with `unit`, `source` and `outputs`. Each pass fills in or rewrites one of the forms after them.
typedef struct Compilation {
  Unit unit;
  const Source *source;
  Outputs *outputs;
  size_t passes_done;
  bool finished;
  unsigned thrift;

  AstNode *kernel;
  Checked checked;
  IrProgram program;
  TaskProgram tasks;
  Backend backend;
} Compilation;

// A pass that is not required only improves the code, so a kernel means the same without it.
typedef enum PassNeed {
  PASS_REQUIRED,
  PASS_TIDYING, // it moves no local and no statement, so it runs under `debug` too
  PASS_OPTIONAL,
  PASS_OURS, // the vendor's compiler has none like it, so it is left out under `vendor`
} PassNeed;

typedef struct CompilerPass {
  const char *name;
  IrLevel leaves;
  PassNeed need;
  const char *summary;
  // A pass has one of these.
  bool (*run)(Compilation *); // false after an error
  void (*on_program)(IrProgram *);
  void (*on_backend)(Backend *);
  void (*on_routine)(Backend *, Routine *); // callees first
} CompilerPass;

// In order. A row with no name ends it.
extern const CompilerPass COMPILER_PASSES[];

// Runs the next pass, and then dumps and verifies its result if the options ask. False after an error.
bool run_next_pass(Compilation *compilation);
Flaw verify_last_pass(Compilation *compilation);

// The values that `dump=` takes, by index, and NULL past the last.
const char *dump_name(size_t index);
// True if the dump is of the syntax tree, after which the compiler stops.
bool dump_stops_early(const char *name);
