// The stages in order: evaluate, compile, link, write.
#include "run.h"

#include "driver/compile.h"
#include "driver/far_tiles.h"
#include "driver/link.h"
#include "driver/moved.h"
#include "language/evaluate.h"
#include "outputs/outputs.h"

// Each stage starts with a whole budget of steps.
static bool build(Paint *paint, Region layout) {
  paint->steps = 0;
  Fabric fabric = fabric_of_layout(paint, layout);
  if (!compile_variants(paint, &fabric)) return false;
  warn_if_move_matters(paint, &fabric);
  warn_of_far_tiles(paint, &fabric);
  paint->steps = 0;
  Image image = link_image(paint, &fabric);
  return outputs_write(&(FinishedBuild){paint, &fabric, &image});
}

bool paint_run(Paint *paint, const char *path) {
  Region layout;
  if (!paint_evaluate(paint, path, &layout)) return false;
  jmp_buf boundary;
  paint->boundary = &boundary;
  if (setjmp(boundary)) {
    paint->boundary = NULL;
    return false;
  }
  bool built = build(paint, layout);
  paint->boundary = NULL;
  return built;
}
