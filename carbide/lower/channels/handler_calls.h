// The sender's side of a dispatch: a call of a handler becomes wavelets (docs/handler-files.md).
#pragma once

#include "lower/context.h"

// `socket[] <- name(...);`, which calls a handler, or sends a function's result. `tag` is as for send_value.
void send_call(Lower *lower, Channel *socket, AstNode *call, const Type *tag);
