// A stand-in for an editor that links the front ends. It serves sources from memory, and keeps what it hears.
#pragma once

#include "base/diagnostics.h"
#include "base/text.h"

typedef struct Buffer {
  const char *path, *text;
} Buffer;

typedef struct Editor {
  const Buffer *buffers; // ends with a NULL path; one with no text is absent
  Arena arena;
  Text read;  // each path that was read
  Text heard; // a line for each diagnostic
} Editor;

// Free its arena afterwards.
void editor_open(Editor *editor, const Buffer *buffers);
SourceProvider editor_sources(Editor *editor);
Diagnostics editor_diagnostics(Editor *editor);
