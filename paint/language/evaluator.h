// The evaluator's state, and what its files offer one another.
#pragma once

#include "language/value.h"
#include "syntax/syntax.h"

typedef struct Evaluator Evaluator;

// A variable or a function. Bindings are never changed, only hidden by later ones.
typedef struct Binding {
  const char *name;
  const Node *define; // NULL for a variable
  Value value;
  const struct Binding *hides; // the local before it, or the top-level binding of the same name before it
  int64_t time;                // when a top-level name was bound
  bool is_local;
} Binding;

// Where an expression stands. It stays valid, so a choice that waits for a placeholder can keep it.
typedef struct Scope {
  const Binding *locals;
  int64_t time; // it sees the top-level names bound up to this time
  bool in_define;
} Scope;

// The installed library has names of its own, so that neither it nor a user's program can disturb the other.
typedef struct Namespace {
  Table variables, functions;
  Strings names;
} Namespace;

typedef struct OpenFile {
  const char *identity;
  const Node *include; // NULL for the main file
  const struct OpenFile *includer;
  int depth;
} OpenFile;

struct Evaluator {
  Paint *paint;
  Namespace user, library;
  int64_t time;
  Table builtins, files;
  const OpenFile *file;
  const Node *result; // the statement that gave the last top-level value
  const char *stack_start;
};

// A built-in's arguments, which have been checked against its signature.
typedef struct Call {
  Evaluator *evaluator;
  Paint *paint;
  const Node *node;
  const struct Builtin *builtin;
  const Value *arguments;
  size_t count;
} Call;

typedef struct Builtin {
  const char *name;
  // A letter for each argument: region, Regions (or a list of them), integer, size (not negative), number,
  // color, text, list, map, path (a route) or any. Those after `?` may be left out; `*` allows any more like
  // the last.
  const char *signature;
  const char *usage;
  Value (*run)(const Call *call);
  bool is_extension;
  bool waits; // given a placeholder, it runs when that is filled
} Builtin;

// Each ends with a NULL name.
extern const Builtin VALUE_BUILTINS[], REGION_BUILTINS[];

// evaluate.c
Value evaluate(Evaluator *evaluator, const Node *node, const Scope *scope);
Value evaluate_block(Evaluator *evaluator, const Node *block, Scope scope);
// The branch of a `setif` call that a condition picks.
const Node *chosen_branch(Evaluator *evaluator, const Node *call, Value condition);
void check_stack(Evaluator *evaluator, const Node *node);

// names.c
void bind_settings(Evaluator *evaluator);
// A `let`, a `:` statement, a parameter or a `define`.
void bind_name(Evaluator *evaluator, Scope *scope, const Node *node, Value value);
Value variable_value(Evaluator *evaluator, const Scope *scope, const Node *name);
// NULL if the call is not of a `define`.
const Binding *find_function(Evaluator *evaluator, const Scope *scope, const Node *call);
_Noreturn void report_undeclared(Evaluator *evaluator, const Scope *scope, const Node *node);

// include.c
Value evaluate_file(Evaluator *evaluator, const Source *source);
Value evaluate_include(Evaluator *evaluator, const Node *include);

// builtins.c
void register_builtins(Evaluator *evaluator);
Value call_builtin(Evaluator *evaluator, const Builtin *builtin, const Node *node, const Value *arguments,
                   size_t count);
_Noreturn void bad_argument(const Call *call, const char *format, ...) PRINTF_LIKE(2);
// One that is left out, or written `[]`, is empty.
const Map *map_argument(const Call *call, size_t index);

// arithmetic.c
Value operate(Evaluator *evaluator, const Node *node, Operator operation, Value a, Value b);
Value negate(Evaluator *evaluator, const Node *node, Value value);

// placeholder.c
Value pending_placeholder(Evaluator *evaluator, const Node *placeholder);
// `node` is an operator, a negation, or a call of `builtin`.
Value pending_operation(Evaluator *evaluator, const Node *node, const Builtin *builtin,
                        const Value *arguments, size_t count);
Value pending_choice(Evaluator *evaluator, const Node *call, const Scope *scope, Value condition);
// Gives values to the placeholders that are the map's keys.
Value fill_value(Evaluator *evaluator, Value value, const Map *fills);
// The first placeholder that a pending value waits for.
const Node *pending_cause(Value value);
