#include "front/settled.h"

#include "lower/context.h"
#include "lower/values/constants.h"

#include <inttypes.h>
#include <stdlib.h>

// The fewest digits that give the same single-precision number.
static const char *real_text(Arena *arena, double real) {
  enum { ENOUGH_DIGITS = 9 };
  for (int digits = 1;; digits++) {
    const char *text = arena_printf(arena, "%.*g", digits, real);
    if (digits == ENOUGH_DIGITS || strtof(text, NULL) == (float)real)
      return arena_printf(arena, "%.*g", ENOUGH_DIGITS, strtod(text, NULL));
  }
}

static const char *value_text(Arena *arena, Lowered value) {
  if (value.kind != LOWERED_CONSTANT) return NULL;
  return is_float(value.type) ? real_text(arena, value.real) : arena_printf(arena, "%" PRId64, value.integer);
}

void tell_settled(Lower *lower, const AstNode *declaration, Lowered value) {
  const CompileOptions *options = lower->unit->options;
  if (!options->on_settled || lower->context.tentative) return;
  Arena *arena = lower->arena;
  const Type *type = value.channel ? value.channel->type : value.type;
  if (!type) return;
  // An initializer binds its index to one constant after another.
  const char *constant = declaration->kind == AST_RANGE ? NULL : value_text(arena, value);
  options->on_settled(options->listener, &(Settled){declaration->at, type_text(arena, type), constant});
}
