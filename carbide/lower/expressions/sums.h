// Sums: `∑` adds its terms in order into a hidden accumulator, fusing each product.
#pragma once

#include "lower/context.h"

// Takes from `headers` the loops that the statement's `∑` adds over.
AstNodes take_summed_loops(Lower *lower, AstNodes *headers, AstNode *statement);
Lowered lower_sum(Lower *lower, AstNode *node, Hint hint);
