// The error for code that may only compute a value, as that of a probe or of an `await` may.
#pragma once

#include "lower/context.h"

// True after an error, which starts with `rule`. `first_own` is as for ir_first_effect.
bool refuse_effects(Lower *lower, const IrBlock *code, uint32_t first_own, Location at, const char *rule);
