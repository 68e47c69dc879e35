// milink: checks an image and writes it.
#include "copy.h"

static int run(Tool *tool) {
  return tool_status(serve_link_terms(tool) && (tool_term(tool, "out") || copy_image(tool, "image")));
}

int main(int argc, char **argv) {
  const ToolSpec spec = {
      "milink", "check an image and write it",
      "Paint links an image whole, so this step is there only for the Makefiles that run it. "
      "Without out=, the image is written back in place.",
      "milink image=bench.obj out=bench.img map=bench.map", link_terms};
  return tool_main(&spec, argc, argv, run);
}
