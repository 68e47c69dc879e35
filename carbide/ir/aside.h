// Asides: code that only a probe runs.
//
// `print("{}", sqrt(x))` must take no cycles, but `sqrt` is a function with branches and loops. So the code
// that computes the argument, and the print itself, are moved to a function of their own, an *aside*. The
// simulator runs it in no time, and forgets what it stores. An IR_ASIDE stays in their place, and passes the
// temps that they read.
//
// An aside has its own copies of the functions that it calls and of their locals. No pass sees those, and the
// PE's memory has neither their code nor their data.
#pragma once

#include "ir/visit.h"

// The first statement that does what the rest of the program could notice, here or in a callee; or NULL. Such
// a statement uses a channel, starts or waits for a thread, or stores to a variable other than a callee's
// own. Locals numbered from `first_own` on were made for this code, and count as its own too.
const IrStmt *ir_first_effect(const IrBlock *code, uint32_t first_own);

// Appends the IR_ASIDE that runs a copy of `code`, which may store but must have no other effect.
IrStmt *ir_add_aside(IrProgram *program, IrBlock *out, const IrBlock *code, uint32_t first_own, Location at);
