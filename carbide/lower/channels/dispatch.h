// The receiver's side of a dispatch: its handlers, their arguments and their task IDs.
#pragma once

#include "lower/context.h"

void lower_dispatch(Lower *lower, AstNode *node);
// Starts a frame for code that runs as a task of its own, and returns the context to go back to.
Context enter_task(Lower *lower, const char *name, Location at);
void leave_task(Lower *lower, Context outside);
void finish_handlers(Lower *lower);
