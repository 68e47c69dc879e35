// Sockets: their declarations, and the directions that they are used in.
#pragma once

#include "lower/context.h"

void declare_socket(Lower *lower, AstNode *node);
bool share_color(const IrChannel *a, const IrChannel *b);
void note_use(Lower *lower, Channel *socket, bool sends, Location at);
void note_first(FilePlace *first, Location at);
