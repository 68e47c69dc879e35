// elfmi: checks the core file that a run left, and copies it for miget.
#include "copy.h"

static const TermSpec terms[] = {
    {"elf", "FILE", "The core file that simfabric wrote", .required = true},
    {"image", "FILE", "The image to write", .required = true},
    {0},
};

static int run(Tool *tool) {
  return tool_status(tool_read_image(tool, "elf") && copy_image(tool, "image"));
}

int main(int argc, char **argv) {
  const ToolSpec spec = {"elfmi", "turn a core file into an image",
                         "Both are one format, so this checks the file and copies it.",
                         "elfmi image=bench-sim.core elf=bench.elf-core", terms};
  return tool_main(&spec, argc, argv, run);
}
