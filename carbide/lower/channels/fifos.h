// FIFOs: their declarations, and their lengths.
#pragma once

#include "lower/context.h"

// `type` is NULL if none is declared.
void declare_fifo(Lower *lower, AstNode *node, const Type *type);
// Whether `member` is the `len` of a FIFO.
bool is_fifo_length(Lowered owner, const AstNode *member);
Lowered fifo_length(Lower *lower, const Channel *fifo, Location at);
