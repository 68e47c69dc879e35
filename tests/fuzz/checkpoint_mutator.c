// Steers libFuzzer to the snapshot. Left to itself it mostly changes the image's tables, which are longer,
// and when it inserts a byte into a record, the record's length no longer fits and the reader stops there.
#include "image/coder.h"
#include "tables.h"

#include <string.h>

size_t LLVMFuzzerMutate(uint8_t *bytes, size_t length, size_t most);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t length, size_t most, unsigned seed);

enum { ONE_ANYWHERE_IN = 8, ROOM_TO_GROW = 16 };

typedef struct Record {
  const uint8_t *start, *fields, *end; // it starts with its length
} Record;

typedef VEC(Record) Records;

static Records find_records(Arena *arena, const uint8_t *bytes, size_t length) {
  Records records = {0};
  const uint8_t *snapshot = parse_tables(&(Image){0}, arena, &(Diagnostics){0}, bytes, length);
  for (Coder coder = {.next = snapshot, .end = bytes + length}; snapshot && coder.next < coder.end;) {
    size_t kind = 0, size = 0;
    CODER_NUMBER(&coder, kind);
    const uint8_t *start = coder.next;
    CODER_NUMBER(&coder, size);
    if (size == 0 || size > (size_t)(coder.end - coder.next)) break;
    VEC_PUSH(arena, records, (Record){start, coder.next, coder.next + size});
    coder.next += size;
  }
  return records;
}

static Text with_record_changed(Arena *arena, const uint8_t *bytes, size_t length, Record record) {
  size_t size = (size_t)(record.end - record.fields);
  uint8_t *fields = memcpy(arena_alloc(arena, size + ROOM_TO_GROW), record.fields, size);
  size = LLVMFuzzerMutate(fields, size, size + ROOM_TO_GROW);
  Text changed = {.arena = arena};
  text_add_bytes(&changed, bytes, (size_t)(record.start - bytes));
  CODER_NUMBER(&(Coder){.out = &changed}, size);
  text_add_bytes(&changed, fields, size);
  text_add_bytes(&changed, record.end, (size_t)(bytes + length - record.end));
  return changed;
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t length, size_t most, unsigned seed) {
  Arena arena = {0};
  Records records = seed % ONE_ANYWHERE_IN ? find_records(&arena, bytes, length) : (Records){0};
  Text changed = {0};
  if (records.count)
    changed =
        with_record_changed(&arena, bytes, length, records.items[seed / ONE_ANYWHERE_IN % records.count]);
  if (changed.length && changed.length <= most) {
    memcpy(bytes, changed.chars, changed.length);
    length = changed.length;
  } else {
    length = LLVMFuzzerMutate(bytes, length, most);
  }
  arena_free(&arena);
  return length;
}
