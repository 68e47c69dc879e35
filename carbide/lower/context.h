// The state of lowering: where it is, and what each declaration stands for there.
#pragma once

#include "ir/visit.h"
#include "lower/value.h"

typedef struct Lower Lower;

typedef struct Attributes {
  int values[ATTRIBUTE_COUNT];
  unsigned given; // by bit: set on a statement, so that it overrides a function's own
} Attributes;

// A handler's argument that may travel already multiplied by the stride that it indexes.
typedef struct ScaledIndex {
  IrTemp *scaled;
  int32_t stride; // 0 until it indexes something
  bool is_read;   // in any other way
} ScaledIndex;

typedef struct Loop Loop;

// What a declaration stands for in one frame.
typedef struct Binding {
  Value value;
  Value *base; // the variable that holds a re-pointed array's address
  Loop *loop;  // a range is bound only while a loop runs over it
  ScaledIndex *index;
  IrBlock startup; // of a global that was needed early: what to run where its declaration stands
} Binding;

typedef struct Use {
  Channel *socket;
  bool sends;
  Location at;
} Use;

typedef struct Overrun {
  Location at;
  const char *name;
  int64_t index, size;
} Overrun;

typedef struct Return {
  IrStmt *stmt;
  Value value;
} Return;

// One function, handler or `main` being lowered.
typedef struct Frame {
  Node *function;
  IrFunction *ir;
  Table bindings;
  struct Frame *caller;
  Location call;
  struct Frame *outer; // for a handler: the frame of its dispatch, and the block that leads up to it
  IrBlock *outer_block;
  const Type *result;
  IrObject *result_object; // where a struct is returned
  VEC(Return) returns;
  const char *key; // all that is built into it
  bool may_have_returned, has_failed;
  bool is_refused; // a `static_assert` has failed, so the rest of the body would only add noise
  // What it does, its callees included.
  bool waits, yields, sums, may_stop;
  VEC(Use) uses;
  VEC(Overrun *) overruns; // these happen whenever it runs
} Frame;

// Where the next statement goes, and under what. Each construct puts it back as it found it.
typedef struct Context {
  Frame *frame;
  IrBlock *block;
  Location at;
  Location site; // inside the library: the user's call that led there
  Attributes attributes;
  int thread;
  bool in_thread, in_spawn, in_sum, forever;
  bool conditional; // within its function, it may not run
  bool tentative;   // only the type is wanted, so nothing is reported
  Loop *loops;
  Channel **held; // in the one statement of a loop: where to note a socket that needs a flush
  bool is_nest;   // that statement is an assignment
  Nodes summed;   // the loops that a `∑` with none of its own takes
} Context;

struct Loop {
  Context outside;
  Node *range;
  Binding *shadowed;
  IrStmt *stmt;
  bool is_constant, is_endless, is_read;
  bool is_walk; // an iterator's: it has an index, but no statement
  int64_t low, high;
  Value first, limit;
};

typedef struct Receiver Receiver;
typedef struct Evaluator Evaluator;

struct Lower {
  Unit *unit;
  Arena *arena;
  const Checked *checked;
  IrProgram *program;
  Interface *interface, agreed;
  Context context, top; // `top` is at the start of `main`
  Table globals, instances, copies;
  VEC(Channel *) sockets;
  VEC(Receiver *) receivers;
  IrObject *accumulators[4][TYPE_F32 + 1];
  Evaluator *evaluator;
  bool sets_rounding;
  bool pauses_in_calls; // it may let other tasks run between the wavelets of one handler call
  int threads, depth;
  size_t steps;
  bool stopped; // a limit was passed
};

// Both show the calls that led here. The error returns ERROR_VALUE.
Value lower_error(Lower *lower, Location at, const char *format, ...) PRINTF_LIKE(3);
void lower_warning(Lower *lower, Location at, const char *format, ...) PRINTF_LIKE(3);
// `at`, or inside the library, the user's call that led there.
Location user_location(const Lower *lower, Location at);
// Brackets the lowering of a node. False once the program has proved too large or too deep.
bool descend(Lower *lower, Location at);
void ascend(Lower *lower);
IrStmt *emit(Lower *lower, IrStmtKind kind);
void emit_block(Lower *lower, const IrBlock *block);
IrExpr *emit_set(Lower *lower, IrTemp *temp, IrExpr *value);
// Sends statements to `block`, and returns the block that took them before.
IrBlock *emit_into(Lower *lower, IrBlock *block);
Frame *frame_new(Lower *lower, Node *function, IrFunction *ir);
Binding *bind_value(Lower *lower, Node *declaration, Value value);
void frame_set(Lower *lower, Frame *frame, const Node *declaration, Binding *binding);
// NULL for a range that no loop runs over.
Binding *binding_of(Lower *lower, Node *declaration);
Binding *binding_if_made(Lower *lower, const Node *declaration);
void apply_attribute(Lower *lower, Node *attribute, bool is_default);
