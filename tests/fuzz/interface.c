// Handler files as Paint reads them, from `carbide rpc=`.
#include "driver/interface.h"
#include "fuzz.h"

#include <sys/mman.h>
#include <unistd.h>

bool fuzz_one(Arena *arena, Diagnostics *diagnostics, const uint8_t *bytes, size_t length) {
  int file = memfd_create("fuzz.rpc.json", 0);
  fuzz_require(file >= 0 && write(file, bytes, length) == (ssize_t)length, "the input can be put in a file");
  Paint paint = {.arena = arena, .diagnostics = diagnostics, .options = &(PaintOptions){0}};
  Interface interface;
  bool accepted = interface_read(&paint, &interface, arena_printf(arena, "/dev/fd/%d", file));
  close(file);
  if (!accepted) return false;
  interface_colors(&interface);
  VEC_EACH (socket, interface.sockets)
    VEC_EACH (handler, socket->handlers) signature_text(arena, handler);
  return true;
}
