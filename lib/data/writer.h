// Writes a data file or a pipe a few words at a time. A file appears whole or not at all.
#pragma once

#include "base/file.h"
#include "data/data_file.h"

// A .npy file has one axis, and text has a value on each line.
typedef struct DataWriter {
  Diagnostics *diagnostics;
  DataFile file;
  Output output;
  FILE *values; // for a .npy file that goes to a pipe: a temporary one, since its header needs the count
  uint64_t words;
  off_t copied;
  uint32_t bits; // for text: the words so far of the next value
} DataWriter;

// For a pipe, it waits for the reader. The process must ignore SIGPIPE to hear that the reader has gone.
bool data_writer_open(DataWriter *writer, Diagnostics *diagnostics, const DataFile *file);
// A pipe's reader can see them when this returns, but for those of a .npy file.
bool data_writer_add(DataWriter *writer, const uint16_t *words, size_t count);
// Makes the file at `path`, which must be the same each time, hold what a commit would give now. Only what is
// new is copied. It is not for a pipe.
bool data_writer_copy(DataWriter *writer, const char *path);
// Gives the file its name.
bool data_writer_commit(DataWriter *writer);
// Drops a file that is not committed. Harmless on a zeroed DataWriter.
void data_writer_close(DataWriter *writer);
