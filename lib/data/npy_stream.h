// Reads a .npy file's values, with its last axis innermost, from bytes that come a few at a time.
#pragma once

#include "data/data_file.h"
#include "data/npy.h"

// Set the first five members, give `bytes` the arena, and zero the rest.
typedef struct NpyStream {
  Arena *arena;
  Diagnostics *diagnostics;
  const DataFile *file;
  int descriptor;
  Text *words; // the values are added here

  Text bytes; // of the header, and then of a value that is not whole yet
  bool has_header;
  NpyHeader header;
  uint64_t found; // bytes after the header
  // For Fortran order. `copy` holds the values that came through a pipe.
  bool is_transposed;
  uint64_t gathered;
  FILE *copy;
} NpyStream;

// No bytes mean the end of the file.
bool npy_stream_add(NpyStream *stream, const void *bytes, size_t length);
// Whether it has all of the bytes that it needs, and npy_stream_gather now gives the values.
bool npy_stream_gathers(const NpyStream *stream);
// Adds some values, or none at the end.
bool npy_stream_gather(NpyStream *stream);
void npy_stream_close(NpyStream *stream);
