// Prints every variable in a core file, a line each: its region, its name, and its words in hexadecimal.
// One run of this does the work of thousands of runs of miget.
#include "image/image.h"

#include <stdio.h>

int main(int argc, char **argv) {
  if (argc != 2) {
    fputs("usage: print_core FILE\n", stderr);
    return 2;
  }
  Arena arena = {0};
  Diagnostics diagnostics = diagnostics_open("print_core");
  Image image;
  bool ok = image_read(&image, &arena, &diagnostics, argv[1]);
  if (ok) {
    VEC_EACH (blob, image.blobs) {
      printf("%s %s", image.regions.items[blob->region], blob->symbol);
      for (uint64_t i = 0; i < blob->count; i++) printf(" %x", blob->words[i]);
      putchar('\n');
    }
    image_close(&image);
  }
  arena_free(&arena);
  return ok ? 0 : 1;
}
