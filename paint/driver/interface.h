// What a kernel shows the layout: its parameters, sockets and handlers. docs/handler-files.md has the files.
#pragma once

#include "context.h"
#include "image/kernel.h"

// A place in a kernel's source. With no file, it is nowhere.
typedef struct Place {
  const char *file;
  int line, column;
} Place;

typedef struct Handler {
  const char *name;
  Strings types;
  int id;           // NO_INDEX for `wavelet`
  int index, scale; // NO_INDEX unless a call is one wavelet with an index
  Place at;
  struct Handler *agrees_with; // toward the one that speaks for all that must agree; NULL in that one
} Handler;

typedef struct Socket {
  const char *name;
  int color; // NO_INDEX if it is not bound
  bool used, has_calls;
  Place at, sends, plain_send, packed_send, receives, plain_receive, dispatch;
  VEC(Handler) handlers;
} Socket;

typedef struct Parameter {
  const char *name;
  bool has_value;
  Place at;
} Parameter;

typedef struct Interface {
  VEC(Parameter) parameters;
  VEC(Socket) sockets;
  bool routes_at_run_time;
  uint32_t send_colors, receive_colors, dispatch_colors; // a bit for each color
} Interface;

// Reads what `carbide rpc=` writes, and adds the files that it lists to the inputs. False after an error.
bool interface_read(Paint *paint, Interface *interface, const char *path);
// What can be told from machine code alone: named handlers, taken to have no arguments.
Interface interface_of_kernel(Arena *arena, const Kernel *kernel, const char *listing);
// Sets the three masks from the sockets.
void interface_summarize(Interface *interface);

// `flush(hp, xp)`
const char *handler_signature(Arena *arena, const Handler *handler);
// NULL if the file cannot be read; that is not an error.
const Source *kernel_source(Paint *paint, const char *path);
Location place_location(Paint *paint, Place place);
