// The spool's file.
#include "script/spool.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>

static void fail(Spool *spool) {
  say_error(spool->diagnostics, CODE_CANNOT_WRITE, (Location){0},
            "cannot keep what the host feeds in a temporary file: %s", strerror(errno));
  spool->failed = true;
}

static bool seek(const Spool *spool, uint64_t at) {
  return spool->file && fseeko(spool->file, (off_t)(at * sizeof(uint16_t)), SEEK_SET) == 0;
}

uint64_t spool_append(Spool *spool, const uint16_t *words, size_t count) {
  uint64_t at = spool->words;
  spool->words += count;
  if (spool->failed || count == 0) return at;
  if (!spool->file) spool->file = tmpfile();
  if (!seek(spool, at) || fwrite(words, sizeof *words, count, spool->file) != count ||
      fflush(spool->file) != 0)
    fail(spool);
  return at;
}

void spool_read(Spool *spool, uint64_t at, uint16_t *words, size_t count) {
  if (count && !spool->failed &&
      (!seek(spool, at) || fread(words, sizeof *words, count, spool->file) != count))
    fail(spool);
  if (spool->failed) memset(words, 0, count * sizeof *words);
}

void spool_release(const Spool *spool, uint64_t at) {
  if (spool->file && at)
    fallocate(fileno(spool->file), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0,
              (off_t)(at * sizeof(uint16_t)));
}

void spool_close(Spool *spool) {
  if (spool->file) fclose(spool->file);
  *spool = (Spool){.diagnostics = spool->diagnostics};
}
