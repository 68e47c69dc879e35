// The sender's side of a dispatch: a call of a handler becomes wavelets (docs/handler-files.md).
#pragma once

#include "lower/context.h"

// Whether `call` is for a handler at the other end of `socket`.
bool is_handler_call(Lower *lower, const Channel *socket, const AstNode *call);
void lower_handler_call(Lower *lower, Channel *socket, AstNode *call);
