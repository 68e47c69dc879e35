// Gives each file on the command line to a fuzz target, without libFuzzer.
#include "base/file.h"
#include "fuzz.h"

int main(int argc, char **argv) {
  fuzz_require(argc > 1, "there are inputs to replay");
  Diagnostics diagnostics = diagnostics_open("replay");
  for (int i = 1; i < argc; i++) {
    Arena arena = {0};
    size_t length;
    const uint8_t *bytes = file_read(&arena, &diagnostics, argv[i], &length);
    fprintf(stderr, "%s\n", argv[i]);
    if (bytes) LLVMFuzzerTestOneInput(bytes, length);
    arena_free(&arena);
  }
  return diagnostics.errors > 0;
}
