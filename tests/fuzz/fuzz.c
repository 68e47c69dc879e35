// libFuzzer's entry point, which all targets share.
#include "fuzz.h"

#include <stdlib.h>
#include <string.h>

bool fuzz_reaches_outside(const Source *source) {
  const char *text = source->text;
  return (strstr(text, "include") || strstr(text, "import")) &&
         (strstr(text, "\"/") || strstr(text, "'/") || strstr(text, "..") || strchr(text, '\\'));
}

void fuzz_require(bool holds, const char *promise) {
  if (holds) return;
  fprintf(stderr, "broken promise: %s\n", promise);
  abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
  // A stream with no functions discards what it is given.
  FILE *nowhere = fopencookie(NULL, "w", (cookie_io_functions_t){0});
  fuzz_require(nowhere != NULL, "the host has memory");
  Arena arena = {0};
  Diagnostics diagnostics = {
      .sink = length % 8 ? print_for_people : print_as_json, .tool = "fuzz", .out = nowhere};
  bool accepted = fuzz_one(&arena, &diagnostics, bytes, length);
  fuzz_require(accepted == (diagnostics.errors == 0), "an input is refused exactly if it gets an error");
  arena_free(&arena);
  fclose(nowhere);
  return 0;
}
