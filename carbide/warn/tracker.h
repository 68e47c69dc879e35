// What a warning knows while it walks a kernel: the calls and loops that it is in, and the values of
// integers.
//
// A walk goes through the statements in the order of a run. It goes through a loop's body once, and through a
// function's at each call, so that it sees the arguments. Calls can multiply, so it also has a number of
// steps that is in proportion to the kernel, and ends in silence when they are used up.
//
// A value is a *form*: a constant, plus a multiple of the turn of each loop, plus a *symbol* for all that
// only the run knows. In `∀i in [2, 8) a[3 * i + k]` the index is 6, plus 3 times the turn, plus the symbol
// of `k`. A symbol is a hash, and adds and multiplies as a number does. So `k + 1` and `1 + k` have one form,
// `1 - k` has another, and two forms with one symbol differ by what the compiler can compute. A variable gets
// a new symbol whenever it is assigned.
#pragma once

#include "ir/visit.h"
#include "warn/warn.h"

enum { MAX_FORM_TERMS = 6 };

// A point of a walk, as the number of statements, uses of FIFOs and awaits before it.
typedef struct Moment {
  size_t clock, handovers, awaits;
} Moment;

typedef struct TrackedLoop {
  struct TrackedLoop *outer;
  size_t depth;               // 1 for the outermost
  int64_t turns;              // 1 if only the run knows how many
  bool is_left;               // by a jump
  bool is_counted, is_ragged; // their number is known; it depends on the turn of an outer loop
  Moment begin, end;
} TrackedLoop;

typedef struct FormTerm {
  const TrackedLoop *loop;
  int64_t stride;
} FormTerm;

typedef struct ValueForm {
  int64_t constant;
  uint64_t symbol;
  const IrObject *base; // its address is added too; or NULL
  int term_count;
  FormTerm terms[MAX_FORM_TERMS];
  size_t received; // the clock of the latest receive that it comes from, or 0
  bool has_first;  // its value in the first turn of every loop is known, whatever the symbol
  int64_t first;
} ValueForm;

typedef struct TrackedCall {
  const IrStmt *stmt;
  const struct TrackedCall *caller;
  size_t clock;
} TrackedCall;

// A statement, and the calls that led to it.
typedef struct TrackedPlace {
  Location at;
  const TrackedCall *call;
} TrackedPlace;

typedef VEC(const LocalVariable *) LocalVariables;

typedef struct Tracker {
  Unit *unit;
  Arena *arena;
  IrFunctionList functions; // each after those that it calls
  LocalVariables *locals;   // by function
  uint32_t *assignments;    // by temp: how many places give it a value, or leave it unset
  bool *is_stored;          // by root object: some statement stores to it
  ValueForm *values;        // by temp
  uint64_t *versions;       // by root object
  VEC(const IrTemp *) reassigned;
  uint64_t symbols, epoch;
  int64_t steps_left;
  Moment now;
  TrackedPlace here;
  TrackedLoop *loop;
} Tracker;

Tracker tracker_start(Unit *unit, Arena *arena, const IrProgram *program, const SourceNotes *notes);
// False once the steps are used up.
bool tracker_spend(Tracker *tracker, size_t steps);
// Moves to a statement, with the same result.
bool tracker_reach(Tracker *tracker, const IrStmt *stmt);
// Gives effect to what the statement itself assigns. This is not for a loop.
void tracker_assign(Tracker *tracker, const IrStmt *stmt);
// A block that may be skipped or repeated has ended. It began when `reassigned` had `count` temps.
void tracker_forget_firsts(Tracker *tracker, size_t count);
// For code that the walk passes over, which may store to anything.
void tracker_forget_memory(Tracker *tracker);
void tracker_enter_call(Tracker *tracker, const IrStmt *call);
void tracker_leave_call(Tracker *tracker);
// Takes an IR_FOR or an IR_LOOP. NULL if it has no turns; otherwise it must be left.
TrackedLoop *tracker_enter_loop(Tracker *tracker, const IrStmt *stmt);
void tracker_leave_loop(Tracker *tracker);

ValueForm form_of(Tracker *tracker, const IrExpr *expr);
bool form_is_constant(const ValueForm *form);
// Equal forms have equal hashes.
uint64_t form_hash(const ValueForm *form);

// Inside the library, the user's call that led there.
TrackedPlace users_place(const Tracker *tracker, TrackedPlace place);
// Adds a note for each call that led to the place and was made after `clock`.
void note_calls(Diagnostic *diagnostic, TrackedPlace place, size_t clock);
