// Lowering turns a checked syntax tree into the IR of ir/ir.h. Types and constants are settled here and not
// in `check`, because they depend on the values of parameters and on a call's arguments: `sp x[N - 4]` is
// an error for one N and right for another.
//
// It is one walk over the tree, in the order in which the program runs. A statement appends IR statements
// to the current block. An expression may append some too, and gives back a `Lowered` (values/value.h),
// which says what it stands for. A branch that a constant rules out is skipped, and a function is lowered
// only when it is called, once for each kind of use (calls/specialize.h).
//
// The walk's state is in context.h. The folders follow the language: declarations, statements, expressions,
// calls and channels, all of which use values.
#pragma once

#include "check/check.h"
#include "handlers/interface.h"
#include "ir/ir.h"

// False after an error. If `interface` is not complete, there is no program either.
bool lower_kernel(Unit *unit, const Checked *checked, IrProgram *program, Interface *interface);
