// Reading and writing sockets, FIFOs, iterators and streams, and saving and loading their descriptors.
#pragma once

#include "lower/context.h"

void note_wait(Lower *lower, const Channel *channel);
Lowered lower_next(Lower *lower, AstNode *node);
IrExpr *read_channel(Lower *lower, Lowered receive, const Type *type);
void write_channel(Lower *lower, Channel *channel, IrExpr *value, Packing packing);
void lower_send(Lower *lower, AstNode *assignment);
void save_descriptor(Lower *lower, Lowered place, Lowered channel);
void load_stream(Lower *lower, Channel *stream, Lowered source);
// `socket[] <- source;` where that is no call of a handler. `tag` is the type before the socket, or NULL.
void send_value(Lower *lower, Channel *socket, AstNode *source, const Type *tag);
