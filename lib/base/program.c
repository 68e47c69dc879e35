// The policies that all of our programs share.
#include "base/program.h"

#include "base/arena.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

// A diagnostic would itself need memory.
static void end_for_lack_of_memory(size_t bytes) {
  if (bytes)
    fprintf(stderr, "error: out of host memory: %zu more bytes are needed\n", bytes);
  else
    fputs("error: out of host memory\n", stderr);
  _Exit(EXIT_FAILURE);
}

// If standard output is closed, the next file to be opened gets its number, and with that the log. So the
// number is taken by a file that refuses writes as a closed one does.
static void fill_standard_descriptors(void) {
  for (int number = STDIN_FILENO; number <= STDERR_FILENO; number++)
    if (fcntl(number, F_GETFD) < 0) open("/dev/null", O_RDONLY);
}

void program_start(void) {
  fill_standard_descriptors();
  on_out_of_memory(end_for_lack_of_memory);
  signal(SIGXFSZ, SIG_IGN);
}
