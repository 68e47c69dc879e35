// How Paint learns the interface of a kernel, and finds the places that it names.
#pragma once

#include "context.h"
#include "handlers/interface.h"

// A bit for each color that a kernel uses in each way.
typedef struct ColorsUsed {
  uint32_t send, receive, dispatch;
} ColorsUsed;

// Reads what `carbide rpc=` writes, and adds the files that it lists to the inputs. False after an error.
bool interface_read(Paint *paint, Interface *interface, const char *path);
// What can be told from machine code alone: named handlers, taken to have no arguments.
Interface interface_of_kernel(Arena *arena, const Kernel *kernel, const char *listing);
ColorsUsed interface_colors(const Interface *interface);

// NULL if the file cannot be read; that is not an error.
const Source *kernel_source(Paint *paint, const char *path);
Location place_location(Paint *paint, FilePlace place);
