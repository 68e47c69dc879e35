// The checksum and the encoding of tables, which old files depend on.
#include "image/checksum.h"
#include "image/coder.h"
#include "unit.h"

typedef struct Record {
  uint32_t number;
  const char *name;
  int32_t index;
  VEC(uint16_t) words;
} Record;

static void code_old_fields(Coder *coder, void *record) {
  CODER_NUMBER(coder, ((Record *)record)->number);
}

static void code_new_fields(Coder *coder, void *fields) {
  Record *record = fields;
  code_old_fields(coder, record);
  code_string(coder, &record->name);
  code_index(coder, &record->index);
  code_word_list(coder, &record->words);
}

static bool decode(Arena *arena, const void *bytes, size_t length, Record *record, RecordCoder *fields) {
  Coder coder = {.arena = arena, .next = bytes, .end = (const uint8_t *)bytes + length};
  code_record(&coder, record, fields);
  return !coder.failed && coder.next == coder.end;
}

static const uint8_t encoded[] = {17, 0xac, 0x02, 2, 'u', 0, 5, 8, 2, 1, 0x34, 0x12, 4, 1, 0x01, 0x00, 0, 0};

TEST(a_record_has_the_documented_bytes) {
  Arena arena = {0};
  Text text = {.arena = &arena};
  uint16_t words[] = {0, 0, 0x1234, 0, 0, 0, 0, 1};
  Record record = {300, "u", 4, {words, 8, 8}}, read = {0};
  code_record(&(Coder){.out = &text}, &record, code_new_fields);
  assert_int_equal(text.length, 16);
  assert_int_equal(text.chars[0], 15);
  assert_memory_equal(text.chars + 1, encoded + 1, 15);
  assert_true(decode(&arena, text.chars, text.length, &read, code_new_fields));
  assert_memory_equal(read.words.items, words, sizeof words);
  arena_free(&arena);
}

TEST(fields_that_a_reader_does_not_know_are_skipped) {
  Arena arena = {0};
  Record record = {0};
  assert_true(decode(&arena, encoded, sizeof encoded, &record, code_new_fields));
  assert_int_equal(record.index, 4);
  assert_true(decode(&arena, encoded, sizeof encoded, &record, code_old_fields));
  assert_int_equal(record.number, 300);
  arena_free(&arena);
}

TEST(fields_that_a_file_lacks_are_empty) {
  Record record = {.index = 3};
  assert_true(decode(NULL, "\x01\x07", 2, &record, code_new_fields));
  assert_int_equal(record.number, 7);
  assert_string_equal(record.name, "");
  assert_int_equal(record.index, -1);
  assert_int_equal(record.words.count, 0);
}

TEST(what_overruns_its_field_or_its_record_is_refused) {
  Arena arena = {0};
  Record record = {0};
  assert_true(decode(&arena, "\x05\xff\xff\xff\xff\x0f", 6, &record, code_new_fields));
  assert_false(decode(&arena, "\x05\xff\xff\xff\xff\x10", 6, &record, code_new_fields));
  assert_false(decode(&arena, "\x02\x01", 2, &record, code_new_fields));
  assert_false(decode(&arena, "\x01\x80", 2, &record, code_new_fields));
  assert_false(decode(&arena, "\x04\x01\x02xy", 5, &record, code_new_fields));
  assert_false(decode(&arena, "\x06\x01\x00\x00\x02\x03\x00", 7, &record, code_new_fields));
  arena_free(&arena);
}

TEST(the_checksum_does_not_depend_on_how_the_bytes_arrive) {
  uint8_t bytes[300];
  for (size_t i = 0; i < sizeof bytes; i++) bytes[i] = (uint8_t)(i * 7);
  for (size_t cut = 0; cut <= sizeof bytes; cut++) {
    Checksum checksum = {0};
    checksum_add(&checksum, bytes, cut);
    checksum_add(&checksum, bytes + cut, sizeof bytes - cut);
    assert_int_equal(checksum_value(&checksum), checksum_of(bytes, sizeof bytes));
  }
  assert_int_not_equal(checksum_of("\0\0", 1), checksum_of("\0\0", 2));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_record_has_the_documented_bytes),
      cmocka_unit_test(fields_that_a_reader_does_not_know_are_skipped),
      cmocka_unit_test(fields_that_a_file_lacks_are_empty),
      cmocka_unit_test(what_overruns_its_field_or_its_record_is_refused),
      cmocka_unit_test(the_checksum_does_not_depend_on_how_the_bytes_arrive),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
