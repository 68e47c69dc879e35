// The state that the files of `check` share.
#pragma once

#include "check/check.h"

typedef struct Entry {
  const char *name;
  Node *node;
  bool reached; // a global is entered early, but top-level statements see it only after its declaration
} Entry;

typedef struct Scope {
  struct Scope *outer;
  Table by_name;
  VEC(Entry *) entries;
} Scope;

typedef struct EnclosingLoop {
  struct EnclosingLoop *outer;
  Node *node;
} EnclosingLoop;

// Where the walk is. Each construct puts it back as it found it.
typedef struct Position {
  Scope *scope;
  Node *owner;          // the innermost function, `main`, handler or teardown block; NULL at the top
  Node *function;       // the enclosing function, if any
  EnclosingLoop *loops; // within this thread
  bool in_arm;
  Nodes pragmas; // in force at the top level
} Position;

typedef struct Checker {
  Unit *unit;
  Checked *checked;
  // The user's names lie inside the library's, so they win, and the library never sees them.
  Scope library, globals;
  Position position;
  Table undeclared;
  Nodes functions;
  Table calls; // for each function, the names of functions in its body
  int handler_count;
} Checker;

// scopes.c
void scope_open(Checker *checker);
bool scope_is_global(const Checker *checker);
// Enters a file's top-level names, and those of its imports, before any is checked.
void scope_enter_globals(Checker *checker, Nodes statements);
void scope_declare(Checker *checker, Node *node);
// NULL, with no message, if nothing has the name.
Node *scope_find(Checker *checker, const Node *use);
// Sets the `declaration` of a name or a tag, or reports that there is none.
void scope_resolve(Checker *checker, Node *use);

// expressions.c
void check_expression(Checker *checker, Node *node);
void check_assignment(Checker *checker, Node *node);
// Declares an inline range in the current scope.
void check_loop_header(Checker *checker, Node *header);
void check_range(Checker *checker, Node *range);

// statements.c
void check_type(Checker *checker, Node *type);

// attributes.c
void check_attribute(Checker *checker, Node *attribute, bool on_socket);

// recursion.c
void note_function_use(Checker *checker, Node *use);
void check_recursion(Checker *checker);
