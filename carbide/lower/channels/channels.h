// Declarations of FIFOs, filters, iterators and streams.
#pragma once

#include "lower/context.h"

void declare_channel(Lower *lower, AstNode *node);
// NULL after an error.
Channel *lower_channel(Lower *lower, AstNode *node, bool must_be_socket);
