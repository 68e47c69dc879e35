// The frames of editors' protocols: what is read, what is refused, and what is written.
#include "base/frames.h"
#include "base/text.h"
#include "unit.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// A line for each frame: its `a`, or its problem.
static void assert_reads(const char *input, const char *wanted) {
  Arena arena = {0};
  Text got = {.arena = &arena};
  FILE *in = fmemopen((void *)input, strlen(input), "r");
  for (Frame frame = {0}; frame.status < FRAME_BAD_STREAM; json_decref(frame.body)) {
    frame = frame_read(&arena, in);
    if (frame.body) text_printf(&got, "%s\n", json_string_value(json_object_get(frame.body, "a")));
    if (frame.problem) text_printf(&got, "%.*s\n", (int)strcspn(frame.problem, ":"), frame.problem);
  }
  assert_string_equal(text_string(&got), wanted);
  fclose(in);
  arena_free(&arena);
}

TEST(the_length_counts_bytes_and_other_headers_are_passed_over) {
  assert_reads("Content-Length: 11\r\n\r\n{\"a\":\"∀\"}"
               "Content-Type: application/vscode-jsonrpc; charset=utf-8\r\ncontent-length:9\n\n{\"a\":\"b\"}",
               "∀\nb\n");
}

TEST(the_frame_after_a_bad_body_is_read) {
  assert_reads("Content-Length: 2\r\n\r\n{xContent-Length: 2\r\n\r\n[]Content-Length: 9\r\n\r\n{\"a\":\"b\"}",
               "a message is not a JSON object\na message is not a JSON object\nb\n");
}

TEST(a_bad_header_ends_the_stream) {
  assert_reads("Content-Type: x\r\n\r\n{}", "a header has no Content-Length\n");
  assert_reads("Content-Length: -1\r\n\r\n", "Content-Length must be a number from 0 to 67108864\n");
  assert_reads("Content-Length: 67108865\r\n\r\n", "Content-Length must be a number from 0 to 67108864\n");
  assert_reads("Content-Length: 2\r\n", "the input ends inside a header\n");
  assert_reads("Content-Length: 3\r\n\r\n{}", "the input ends inside a message\n");
}

TEST(what_is_no_unicode_is_replaced) {
  assert_reads("Content-Length: 9\r\n\r\n{\"a\":\"\xff\"}", "\uFFFD\n");
  assert_reads("Content-Length: 39\r\n\r\n{\"a\":\"\\ud835\\ud835\\udc65\\uDC65\\\\ud835\"}",
               "\uFFFD𝑥\uFFFD\\ud835\n");
}

TEST(a_written_frame_waits_until_it_is_read) {
  int ends[2];
  assert_int_equal(pipe(ends), 0);
  FILE *in = fdopen(ends[0], "r"), *out = fdopen(ends[1], "w");
  setvbuf(in, NULL, _IONBF, 0);
  assert_false(frame_is_waiting(in));
  assert_true(frame_write(out, json_pack("{s:s}", "a", "∀")));
  assert_true(frame_is_waiting(in));
  char bytes[64] = {0};
  const char wanted[] = "Content-Length: 11\r\n\r\n{\"a\":\"∀\"}";
  assert_int_equal(fread(bytes, 1, strlen(wanted), in), strlen(wanted));
  assert_string_equal(bytes, wanted);
  assert_false(frame_is_waiting(in));
  fclose(in);
  fclose(out);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_length_counts_bytes_and_other_headers_are_passed_over),
      cmocka_unit_test(the_frame_after_a_bad_body_is_read),
      cmocka_unit_test(a_bad_header_ends_the_stream),
      cmocka_unit_test(what_is_no_unicode_is_replaced),
      cmocka_unit_test(a_written_frame_waits_until_it_is_read),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
