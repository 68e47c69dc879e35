// Declarations of FIFOs, filters, iterators and streams.
#pragma once

#include "lower/context.h"

void declare_channel(Lower *lower, AstNode *node);
// NULL after an error.
Channel *lower_channel(Lower *lower, AstNode *node, bool must_be_socket);
Channel *bind_channel(Lower *lower, AstNode *node, IrChannelKind kind, const Type *type);
// Finds the value of each of `names` in `{.name=value, ...}`. The first `required` must be there.
bool read_fields(Lower *lower, const AstNode *node, const char *const *names, size_t count, size_t required,
                 AstNode **values);
