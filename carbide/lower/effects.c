// Names the first effect of code that may have none.
#include "lower/effects.h"

#include "ir/aside.h"
#include "lower/report.h"

bool refuse_effects(Lower *lower, const IrBlock *code, uint32_t first_own, Location at, const char *rule) {
  const IrStmt *effect = ir_first_effect(code, first_own);
  if (!effect) return false;
  const char *where =
      ir_same_line(effect->at, at) || !effect->at.source
          ? "this"
          : arena_printf(lower->arena, "%s:%d", effect->at.source->path, location_line(effect->at));
  lower_error(lower, CODE_RUNS_NO_CODE, at,
              "%s that has an effect, and %s %s; put the value in a variable first", rule, where,
              effect->kind == IR_STORE ? "assigns a variable" : "sends, receives or waits");
  return true;
}
