// The policies that all of our programs share.
#include "base/program.h"

#include "base/arena.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

// A diagnostic would itself need memory.
static void end_for_lack_of_memory(size_t bytes) {
  if (bytes)
    fprintf(stderr, "error: out of host memory: %zu more bytes are needed\n", bytes);
  else
    fputs("error: out of host memory\n", stderr);
  _Exit(EXIT_FAILURE);
}

void program_start(void) {
  on_out_of_memory(end_for_lack_of_memory);
  signal(SIGXFSZ, SIG_IGN);
}
