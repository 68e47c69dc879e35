// Gives each piece of a file to the reader of its format, which adds to the words that are held.
#include "data/reader.h"

#include "base/file.h"
#include "data/npy_stream.h"
#include "data/table_stream.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

// There may be thousands of readers, so each holds little more than it is asked for.
enum { PIECE_BYTES = 8 << 10, BYTES_TO_JUDGE_BY = 8 };

struct DataReader {
  Arena arena; // holds the reader too
  Diagnostics *diagnostics;
  DataFile file;
  int descriptor;
  bool is_regular, has_ended;
  uint64_t bytes_read;
  Text words; // a raw file's may end in half of one
  size_t taken_bytes;
  TableStream table;
  NpyStream npy;
};

static bool add_raw(DataReader *reader, const void *bytes, size_t length) {
  const char *hint =
      reader->bytes_read == 0 && length >= BYTES_TO_JUDGE_BY ? data_raw_hint(bytes, length) : NULL;
  if (hint) data_warn_misread(reader->diagnostics, reader->file.path, hint);
  text_add_bytes(&reader->words, bytes, length);
  return length || data_file_check_whole(&reader->file, reader->diagnostics, reader->bytes_read);
}

static bool add_piece(DataReader *reader, const void *bytes, size_t length) {
  if (reader->file.format == DATA_RAW) return add_raw(reader, bytes, length);
  if (reader->file.format == DATA_NPY) return npy_stream_add(&reader->npy, bytes, length);
  if (!table_stream_add(&reader->table, bytes, length)) return false;
  if (!length) table_warn_of_doubts(&reader->table.reader);
  return true;
}

static ReadResult read_on(DataReader *reader) {
  if (npy_stream_gathers(&reader->npy)) {
    if (!npy_stream_gather(&reader->npy)) return READ_FAILED;
    reader->has_ended = reader->npy.gathered == reader->npy.header.count;
    return READ_DONE;
  }
  char piece[PIECE_BYTES];
  // A pipe whose writer has yet to come reads as ended, but does not poll as ready.
  bool is_ready =
      reader->is_regular || poll(&(struct pollfd){reader->descriptor, .events = POLLIN}, 1, -1) > 0;
  ssize_t got = is_ready ? read(reader->descriptor, piece, sizeof piece) : -1;
  if (got < 0 && errno == EAGAIN) return READ_DONE;
  if (got < 0 && errno == EINTR) return READ_INTERRUPTED;
  if (got < 0) file_report_unread(reader->diagnostics, reader->file.path);
  if (got < 0 || !add_piece(reader, piece, (size_t)got)) return READ_FAILED;
  reader->bytes_read += (size_t)got;
  reader->has_ended = got == 0;
  return READ_DONE;
}

static size_t words_held(const DataReader *reader) {
  return (reader->words.length - reader->taken_bytes) / sizeof(uint16_t);
}

ReadResult data_reader_fill(DataReader *reader, size_t count) {
  ReadResult result = READ_DONE;
  while (result == READ_DONE && words_held(reader) < count && !reader->has_ended) {
    text_drop_start(&reader->words, reader->taken_bytes);
    reader->taken_bytes = 0;
    result = read_on(reader);
  }
  return result;
}

const uint16_t *data_reader_take(DataReader *reader, size_t *count) {
  const void *words = text_string(&reader->words) + reader->taken_bytes;
  if (*count > words_held(reader)) *count = words_held(reader);
  reader->taken_bytes += *count * sizeof(uint16_t);
  return words;
}

static bool open_file(DataReader *reader) {
  struct stat status;
  // Waiting here for a pipe's writer would hang a host that opens its pipes in another order.
  reader->descriptor = reader->npy.descriptor = open(reader->file.path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  bool is_open = reader->descriptor >= 0 && fstat(reader->descriptor, &status) == 0;
  if (!is_open || S_ISDIR(status.st_mode)) {
    if (is_open) errno = EISDIR;
    file_report_unread(reader->diagnostics, reader->file.path);
    return false;
  }
  reader->is_regular = S_ISREG(status.st_mode);
  if (!reader->is_regular) return true;
  return data_reader_fill(reader, 1) == READ_DONE &&
         (reader->file.format != DATA_RAW ||
          data_file_check_whole(&reader->file, reader->diagnostics, (uint64_t)status.st_size));
}

DataReader *data_reader_open(Diagnostics *diagnostics, const DataFile *file) {
  Arena first = {0};
  DataReader *reader = ARENA_NEW(&first, DataReader);
  Arena *arena = &reader->arena;
  Text empty = {.arena = arena};
  *reader = (DataReader){first,
                         diagnostics,
                         *file,
                         .words = empty,
                         .table = {{arena, diagnostics, file->path, file->type, .words = &reader->words},
                                   empty,
                                   .unread = empty},
                         .npy = {arena, diagnostics, &reader->file, .words = &reader->words, .bytes = empty}};
  if (open_file(reader)) return reader;
  data_reader_close(reader);
  return NULL;
}

void data_reader_close(DataReader *reader) {
  if (!reader) return;
  if (reader->descriptor >= 0) close(reader->descriptor);
  npy_stream_close(&reader->npy);
  Arena arena = reader->arena;
  arena_free(&arena);
}
