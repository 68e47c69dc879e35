// Lowering: a checked syntax tree to the IR. Types and constants are settled here, because they follow from
// the parameters, and each function is lowered again for each kind of use.
#pragma once

#include "check/check.h"
#include "handlers/interface.h"
#include "ir/ir.h"

// False after an error. If `interface` is not complete, there is no program either.
bool lower_kernel(Unit *unit, const Checked *checked, IrProgram *program, Interface *interface);
