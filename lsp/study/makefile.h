// The variables of a Makefile, as far as they can be told without running it. To open a file in an editor
// must not run its project's commands, as even `make -n` would.
//
// It follows `include`, plain assignments, references such as $(N), and the shell's arithmetic, which is how
// published Makefiles work out their sizes:
//
//   L ?= 0
//   ZL = $$(( $Z >> $L ))
//
// A value that depends on a function or on a conditional is *unknown*.
#pragma once

#include "base/source.h"
#include "base/table.h"

typedef struct MakeVariable {
  const char *text; // as it is written
  Location at;
} MakeVariable;

// Start with the first three fields.
typedef struct Makefile {
  Arena *arena;
  const SourceProvider *sources;
  const char *folder;
  Table variables, files;
  size_t work; // bounds the time for variables that refer to one another
} Makefile;

// A file that is missing, or has been read, is passed over.
void makefile_read(Makefile *makefile, const char *name);
void makefile_set(Makefile *makefile, const char *name, const char *text, Location at);
// NULL if it is unknown.
const char *makefile_value(Makefile *makefile, const char *name);
// A word that has an unknown part keeps a `$` in its place.
Strings makefile_words(Makefile *makefile, const char *name);
