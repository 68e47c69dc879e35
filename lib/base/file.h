// Paths, whole-file reads, and outputs that appear whole or not at all.
#pragma once

#include "base/diagnostics.h"

// The bytes are followed by a NUL. NULL after an error.
void *file_read(Arena *arena, Diagnostics *diagnostics, const char *path, size_t *length);
// The same for at most `limit` bytes, with no message: NULL leaves the cause in errno.
void *file_read_start(Arena *arena, const char *path, size_t limit, size_t *length);
// Says why, by errno, a file could not be read.
void file_report_unread(Diagnostics *diagnostics, const char *path);
bool file_exists(const char *path);
// The path of the file `name` in `folder`, or NULL. Sources are read in NFC, so it also finds a file whose
// own name was saved with its accents decomposed.
char *file_find(Arena *arena, const char *folder, const char *name);
// Both paths lead to one regular file.
bool file_is_same(const char *one, const char *other);
// A string that is the same for every path to one file, even one that is still to be written.
const char *file_identity(Arena *arena, const char *path);
bool folder_exists(const char *path);
// Makes the parents too.
bool folder_create(Diagnostics *diagnostics, const char *path);

// A file being written. Nothing is at `path` until it is committed, whatever ends the process.
typedef struct Output {
  FILE *stream;
  const char *path;
  char *target; // the file to replace, past any symbolic links; NULL for a device or pipe, written directly
} Output;

// Says why a file could not be written, and returns false. `cause` is an errno.
bool file_report_unwritten(Diagnostics *diagnostics, const char *path, int cause);
// Says so if the file could not be written, or is one that its owner has made read-only. It changes nothing,
// and does not open a pipe.
bool output_check(Diagnostics *diagnostics, const char *path);
// Writing to one path would replace the file at the other, whether or not that exists yet.
bool output_is_same(const char *one, const char *other);
bool output_open(Output *output, Diagnostics *diagnostics, const char *path);
// Closes the stream, and reports any failed write.
bool output_commit(Output *output, Diagnostics *diagnostics);
void output_abandon(Output *output);
bool file_write(Diagnostics *diagnostics, const char *path, const void *bytes, size_t length);
// Flushes standard output, and reports a write to it that failed, as on a full disk. Each failure is
// reported once.
bool stdout_finish(Diagnostics *diagnostics);

// An absolute `name`, or a folder that is empty or `.`, gives `name` itself.
char *path_join(Arena *arena, const char *folder, const char *name);
char *path_folder(Arena *arena, const char *path);
// The last part, without its ending.
char *path_stem(Arena *arena, const char *path);
// A path under the prefix that holds the running tool, such as "bin/asm" or "share/tungsten".
char *path_installed(Arena *arena, const char *relative);
