// Sockets: their declarations, and the directions that they are used in.
#pragma once

#include "lower/context.h"

void declare_socket(Lower *lower, AstNode *node);
bool share_color(const IrChannel *a, const IrChannel *b);
void note_use(Lower *lower, Channel *socket, bool sends, Location at);
// Notes a plain send or receive of this type for Paint, and warns if the socket is declared for another. With
// `is_explicit`, the source means to send or read the bits as they are.
void note_carried(Lower *lower, Channel *socket, bool sends, const Type *type, bool is_explicit);
// Warns if a parameter gives its socket a type that disagrees with the socket's own.
void check_passed_socket(Lower *lower, const Channel *socket, const Type *type, Location at);
void note_first(FilePlace *first, Location at);
