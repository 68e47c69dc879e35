// weight: prints each kernel's memory use.
#include "copy.h"

static int run(Tool *tool) {
  if (!serve_link_terms(tool)) return EXIT_FAILED;
  fputs(memory_table(tool), stdout);
  return EXIT_OK;
}

int main(int argc, char **argv) {
  const ToolSpec spec = {
      "weight", "print each kernel's memory use",
      "Prints a line for each kernel variant: its tiles, and its words of data, code and free memory.",
      "weight image=bench.obj", link_terms};
  return tool_main(&spec, argc, argv, run);
}
