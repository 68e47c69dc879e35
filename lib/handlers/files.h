// The two files in which an interface travels. docs/handler-files.md shows them.
#pragma once

#include "handlers/interface.h"

#include <jansson.h>

typedef enum HandlerFileForm {
  HANDLERS_OFFERED, // `carbide rpc=` writes it for Paint: all that one kernel knows of itself
  HANDLERS_AGREED,  // Paint writes it for `carbide rpco=`: each socket's handlers, and those that it reaches
} HandlerFileForm;

// The first field that is missing or wrong, and the rule that it breaks. Zeroed, there is none.
typedef struct HandlerFileProblem {
  const char *key, *why;
} HandlerFileProblem;

// NULL if a path is not UTF-8.
const char *handler_file_write(Arena *arena, HandlerFileForm form, const Interface *interface);
HandlerFileProblem handler_file_read(Arena *arena, HandlerFileForm form, json_t *root, Interface *interface);
