// Strings, numbers in text, names and suggestions.
#include "base/text.h"
#include "unit.h"

#include <string.h>

TEST(a_text_may_be_added_to_itself) {
  Arena arena = {0};
  Text text = {.arena = &arena};
  assert_string_equal(text_string(&text), "");
  text_add(&text, "ab");
  for (int i = 0; i < 10; i++) text_printf(&text, "%s", text_string(&text));
  assert_int_equal(strlen(text_string(&text)), 2048);
  assert_true(string_starts_with(text.chars, "abab") && string_ends_with(text.chars, "abab"));
  arena_free(&arena);
}

TEST(an_integer_is_the_whole_string_and_fits) {
  int64_t value = 0;
  assert_true(string_to_integer("-9223372036854775808", &value) && value == INT64_MIN);
  assert_true(string_to_integer("+0x7fffffffffffFFFF", &value) && value == INT64_MAX);
  assert_true(string_to_integer("010", &value) && value == 10);
  const char *bad[] = {"", "-", "0x", " 1", "1 ", "1e3", "--1", "9223372036854775808", "0x10000000000000000"};
  for (size_t i = 0; i < COUNT_OF(bad); i++) assert_false(string_to_integer(bad[i], &value));
  assert_int_equal(value, 10);
}

TEST(names_are_unicode) {
  const char *names[] = {"ρ", "ρ̅", "ρ′", "Δx⁻¹", "ℝ³", "r⃗₀", "_a1"};
  for (size_t i = 0; i < COUNT_OF(names); i++)
    assert_int_equal(name_length(names[i], strlen(names[i])), strlen(names[i]));
  const char *others[] = {"1a", "′", "²", "∀i", "∞", "\xff", ""};
  for (size_t i = 0; i < COUNT_OF(others); i++)
    assert_int_equal(name_length(others[i], strlen(others[i])), 0);
  assert_int_equal(name_length("i∈r", 5), 1);
  assert_int_equal(name_length("aρ", 2), 1);
}

TEST(accents_are_composed_and_bad_bytes_kept) {
  Arena arena = {0};
  assert_string_equal(string_nfc(&arena, "e\u0301x", 3), "\u00e9");
  assert_string_equal(string_nfc(&arena, "a\xff", 2), "a\xff");
  arena_free(&arena);
}

TEST(a_look_alike_has_a_plain_form) {
  assert_string_equal(look_alike("−1", 4), "-");
  assert_string_equal(look_alike("×", 2), "*");
  assert_string_equal(look_alike("”", 3), "\"");
  assert_null(look_alike("←", 3));
  assert_null(look_alike("−", 2));
}

static const char *nearest_to(const char *word) {
  const char *candidates[] = {"x", "image", "images", "source", "threads"};
  Nearest nearest = {.word = word};
  for (size_t i = 0; i < COUNT_OF(candidates); i++) nearest_offer(&nearest, candidates[i]);
  return nearest.best;
}

TEST(only_a_close_name_is_suggested) {
  assert_string_equal(nearest_to("imgae"), "image");
  assert_string_equal(nearest_to("SOURCE"), "source");
  assert_string_equal(nearest_to("thread"), "threads");
  assert_null(nearest_to("y"));
  assert_null(nearest_to("cycles"));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_text_may_be_added_to_itself),
      cmocka_unit_test(an_integer_is_the_whole_string_and_fits),
      cmocka_unit_test(names_are_unicode),
      cmocka_unit_test(accents_are_composed_and_bad_bytes_kept),
      cmocka_unit_test(a_look_alike_has_a_plain_form),
      cmocka_unit_test(only_a_close_name_is_suggested),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
