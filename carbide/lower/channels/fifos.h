// FIFOs: their declarations, and their lengths.
#pragma once

#include "lower/context.h"

// `declared` is NULL if it has no type of its own.
void declare_fifo(Lower *lower, AstNode *node, const Type *declared);
// Whether `member` is the `len` of a FIFO.
bool is_fifo_length(Lowered owner, const AstNode *member);
Lowered fifo_length(Lower *lower, const Channel *channel, Location at);
