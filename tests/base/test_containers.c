// Arenas, growable arrays and hash tables.
#include "base/table.h"
#include "unit.h"

#include <string.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#endif

TEST(allocations_are_zeroed_aligned_and_apart) {
  Arena arena = {0};
  for (size_t size = 0; size < 3 << 20; size = 2 * size + 1) {
    unsigned char *bytes = arena_alloc(&arena, size);
    assert_int_equal((uintptr_t)bytes % _Alignof(max_align_t), 0);
    assert_true(size == 0 || (bytes[0] == 0 && memcmp(bytes, bytes + 1, size - 1) == 0));
    memset(bytes, 0xff, size);
#ifdef __SANITIZE_ADDRESS__
    assert_true(__asan_address_is_poisoned(bytes + size));
#endif
  }
  arena_free(&arena);
  assert_null(arena.blocks);
}

TEST(printf_takes_any_length) {
  Arena arena = {0};
  for (int width = 254; width < 259; width++) {
    const char *text = arena_printf(&arena, "%*d", width, 7);
    assert_int_equal(strlen(text), width);
    assert_int_equal(text[width - 1], '7');
  }
  arena_free(&arena);
}

TEST(an_array_keeps_its_items_as_it_grows) {
  Arena arena = {0};
  VEC(int) numbers = {0};
  for (int i = 0; i < 1000; i++) VEC_PUSH(&arena, numbers, i);
  int next = 0;
  VEC_EACH (number, numbers) assert_int_equal(*number, next++);
  assert_int_equal(next, 1000);
  arena_free(&arena);
}

TEST(a_table_finds_replaces_and_misses) {
  Arena arena = {0};
  Table table = {0};
  int values[1000];
  assert_null(table_find(&table, "x"));
  for (int i = 0; i < 1000; i++) table_put(&arena, &table, &i, sizeof i, &values[i]);
  for (int i = 0; i < 1000; i++) assert_ptr_equal(table_get(&table, &i, sizeof i), &values[i]);
  table_set(&arena, &table, "", &values[0]);
  table_set(&arena, &table, "", &values[1]);
  assert_ptr_equal(table_find(&table, ""), &values[1]);
  assert_null(table_find(&table, "x"));
  assert_int_equal(table.count, 1001);
  arena_free(&arena);
}

// Images store the hash. With no bytes it is SplitMix64's first output, mixed once more.
TEST(the_hash_never_changes) {
  assert_int_equal(hash_bytes(0, NULL, 0), 0x48218226ff3cd4bfU);
  assert_int_equal(hash_bytes(7, "wafer-scale", 11), 0xe85b4ac19edda39eU);
  assert_int_not_equal(hash_bytes(0, "\0", 1), hash_bytes(0, "\0\0", 2));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(allocations_are_zeroed_aligned_and_apart),
      cmocka_unit_test(printf_takes_any_length),
      cmocka_unit_test(an_array_keeps_its_items_as_it_grows),
      cmocka_unit_test(a_table_finds_replaces_and_misses),
      cmocka_unit_test(the_hash_never_changes),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
