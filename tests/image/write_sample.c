// write_sample IMAGE [WIDTH HEIGHT COUNT] writes one of the images of sample.h.
#include "base/text.h"
#include "sample.h"

int main(int argc, char **argv) {
  int64_t sizes[3] = {0};
  if (argc != 2 && argc != 5) return 2;
  for (int i = 2; i < argc; i++)
    if (!string_to_integer(argv[i], &sizes[i - 2])) return 2;
  Arena arena = {0};
  Diagnostics diagnostics = diagnostics_open("write_sample");
  Image image = argc == 2 ? sample_image(&arena) : sample_fabric(&arena, sizes[0], sizes[1], sizes[2]);
  bool ok = image_write(&image, &diagnostics, argv[1], NULL);
  arena_free(&arena);
  return !ok;
}
