// Reads a table of numbers from bytes that come a few at a time.
#pragma once

#include "data/table_text.h"

// Set up `reader`, give both texts its arena, and zero the rest.
typedef struct TableStream {
  TableReader reader;
  Text bytes;  // not decoded yet
  Text unread; // decoded, but the start of a row that is not finished
  bool has_begun;
  const char *mark; // for UTF-16: its byte-order mark
} TableStream;

// Adds to the reader's words those that are now certain. No bytes mean the end of the file.
bool table_stream_add(TableStream *stream, const void *bytes, size_t length);
