// Recovery from syntax errors, for any grammar that bison has made.
//
// A parser stops at its first error, and says what it found. This module then looks for a small change to the
// tokens, a *repair*, with which the parser gets furthest. The parser makes that change and starts again, so
// its next error is one that the first does not explain. In
//
//   x <- f(a;
//   y <- ;
//
// the first repair puts `)` before the `;`, and the second gives `y` a name as its value. The grammar needs
// no rules for errors, and in the end there is a whole tree, in which an editor can find its way.
#pragma once

#include "base/source.h"
#include "base/table.h"

enum {
  REPAIR_MAX_INSERTED = 8,
  REPAIR_HORIZON = 4096, // how many tokens after an error are tried
};

// grammar_tables.h makes the functions. Kinds of token are those that yylex returns, and 0 ends a list.
typedef struct Grammar {
  // The state that the token is shifted to, or the negative of a rule to reduce by, or 0 for an error.
  int (*action)(int state, int kind);
  int (*rule_length)(int rule);
  int (*state_after)(int state, int rule);
  const int *fillers; // what may be missing, the likeliest first
} Grammar;

typedef struct RepairToken {
  int kind, line;
} RepairToken;

typedef VEC(RepairToken) RepairTokens;

// The tokens from `from` up to `to` give way to the inserted ones.
typedef struct Repair {
  size_t from, to, count;
  int inserted[REPAIR_MAX_INSERTED];
} Repair;

// Of one file. Start from `(Recovery){.arena = arena, .spent = &count}`.
typedef struct Recovery {
  Arena *arena;
  size_t *spent; // tokens parsed again; files that are read together share the count
  Table lines;   // those that have had a message
  int frontier;  // the line of the last repair; a new mistake above it is of that repair's making
  int last_line;
  bool last_was_said;
} Recovery;

// Whether to report an error here. A line gets one message, since a second mostly follows from the first.
bool recovery_admits(Recovery *recovery, Location at);
// `tokens` ends with the kind 0, and the grammar refuses the one at `error`. False if there is no repair, or
// if the file has been parsed too often.
bool recovery_find(Recovery *recovery, const Grammar *grammar, RepairTokens tokens, size_t error,
                   Repair *repair);
