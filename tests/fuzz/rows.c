// The rows of test.rc files.
#include "rows.h"
#include "fuzz.h"

bool fuzz_one(Arena *arena, Diagnostics *diagnostics, const uint8_t *bytes, size_t length) {
  const Source *source = source_from_bytes(arena, diagnostics, "test.rc", bytes, length);
  Rows rows = {0};
  if (!source || !rows_parse(&rows, arena, diagnostics, source)) return false;
  VEC_EACH (row, rows) row_matches(row, "t*");
  return true;
}
