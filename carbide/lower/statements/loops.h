// Loops over ranges: their bounds, their indexes, and what a nest around a single statement means.
#pragma once

#include "lower/context.h"

AstNode *loop_range(AstNode *header);
// Opens each loop inside the one before. False if the body can never run; close them either way.
bool open_loops(Lower *lower, AstNodes headers);
void open_walk_loop(Lower *lower, AstNode *header);
void close_loops(Lower *lower, const OpenLoop *outer);
// The bounds of a range that must be constant. False after an error.
bool constant_range(Lower *lower, AstNode *range, int64_t *low, int64_t *high);
Lowered loop_index(Lower *lower, LowerBinding *binding, const AstNode *name);
void lower_for(Lower *lower, AstNode *node);
