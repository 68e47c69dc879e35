// Reads a data file or a pipe a few words at a time. The words are those that data_read would give.
#pragma once

#include "data/data_file.h"

typedef struct DataReader DataReader;

typedef enum ReadResult {
  READ_DONE,
  READ_INTERRUPTED, // by a signal, while it waited for a pipe; nothing is lost, and it can be asked again
  READ_FAILED,
} ReadResult;

// It never waits for a pipe's writer. Of a regular file it checks the size and the start. NULL after an
// error.
DataReader *data_reader_open(Diagnostics *diagnostics, const DataFile *file);
// Reads on until it holds that many words, or the file ends.
ReadResult data_reader_fill(DataReader *reader, size_t count);
// Takes at most `*count` of the words that it holds, and sets `*count`. They last until the next fill.
const uint16_t *data_reader_take(DataReader *reader, size_t *count);
// Takes NULL.
void data_reader_close(DataReader *reader);
