// Where scopes and marks (ir/scopes.h) come from. The context has the scope of the next statement.
#pragma once

#include "ir/scopes.h"
#include "lower/context.h"

// Starts the scope of the present frame's function.
void scope_open_frame(Lower *lower, const char *name);
// What follows is a thread of its own.
void scope_open_arm(Lower *lower);
// Adds a declaration that is bound in the present frame. One that stands for no number and no memory adds
// nothing.
void scope_add(Lower *lower, const AstNode *declaration);
// For each that a declaration or a `let` has, unless it is global.
void scope_add_locals(Lower *lower, const AstNode *statement);
void scope_add_global(Lower *lower, const AstNode *declaration);

// A handler's scope starts with the names around its dispatch, but only its body shows which of those it
// can reach. So the first call leaves a gap, and the second fills it. A handler that `goes_on` with the
// thread at its dispatch has that thread's frame as its caller.
IrScope *scope_open_handler(Lower *lower, const char *name, const Context *outside, bool goes_on);
void scope_close_handler(Lower *lower, IrScope *gap, const Context *outside);

// Taken just before a statement is lowered, and put on the first statement of the IR that it gave.
typedef struct PendingMark {
  IrBlock *block;
  size_t position;
  IrCues cues;
  Location stop_before; // these two are as the frame had them
  bool started_turn;
} PendingMark;

PendingMark mark_begin(Lower *lower, Location at, bool is_loop);
void mark_end(Lower *lower, PendingMark mark);
// The next statement is the first of a loop's body.
void mark_next_as_turn(Lower *lower);
