// mielf: checks an image, and copies it for simfabric.
#include "copy.h"

static const TermSpec terms[] = {
    {"image", "FILE", "The image to read", .required = true},
    {"elf", "FILE", "The file to write", .required = true},
    {.key = "w", "N", "The width of the fabric that it is meant for"},
    {.key = "h", "N", "The height of that fabric"},
    {0},
};

static int run(Tool *tool) {
  int64_t width = INT32_MAX, height = INT32_MAX;
  if (!terms_integer(&tool->terms, &tool->diagnostics, "w", 1, INT32_MAX, &width) ||
      !terms_integer(&tool->terms, &tool->diagnostics, "h", 1, INT32_MAX, &height))
    return EXIT_USAGE;
  if (!tool_read_image(tool, "image")) return EXIT_FAILED;
  if (width < tool->image.left + tool->image.width || height < tool->image.bottom + tool->image.height)
    say_warning(&tool->diagnostics, CODE_BAD_TERM, (Location){0},
                "%s is %d by %d tiles%s, larger than w= and h= say; all of it is kept",
                tool_term(tool, "image"), tool->image.left + tool->image.width,
                tool->image.bottom + tool->image.height,
                tool->image.left || tool->image.bottom ? " from (0, 0) to its far corner" : "");
  return tool_status(copy_image(tool, "elf"));
}

int main(int argc, char **argv) {
  const ToolSpec spec = {"mielf", "turn an image into the file that simfabric runs",
                         "Both are one format, so this checks the file and copies it.",
                         "mielf image=bench.img elf=bench.elf", terms};
  return tool_main(&spec, argc, argv, run);
}
