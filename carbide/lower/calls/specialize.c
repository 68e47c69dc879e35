// Keeps the copies of each function, and tells which one suits a call.
#include "lower/calls/specialize.h"

#include <string.h>

enum { ENOUGH_COPIES = 8 };

typedef struct FunctionCopy {
  LowerFrame *frame;
  Inherited start; // less what it does not depend on
} FunctionCopy;

struct Specializations {
  VEC(FunctionCopy) all;
};

Specializations *specializations_of(Lower *lower, SpecializationKey key) {
  size_t bytes = key.count * sizeof(KeyPart);
  Specializations *copies = table_get(&lower->specializations, key.items, bytes);
  if (copies) return copies;
  copies = ARENA_NEW(lower->arena, Specializations);
  table_put(lower->arena, &lower->specializations, key.items, bytes, copies);
  return copies;
}

static void forget_attribute(Inherited *inherited, AttributeKey key) {
  inherited->attributes.values[key] = 0;
  inherited->attributes.given &= ~(1U << key);
}

// Clears what cannot have shaped this copy, by what its body does. All that is not named here counts.
static Inherited as_it_matters_to(const LowerFrame *frame, Inherited inherited) {
  if (!frame->waits) {
    forget_attribute(&inherited, ATTRIBUTE_UTHREAD);
    inherited.in_thread = inherited.forever = false;
  }
  if (!frame->sums) {
    forget_attribute(&inherited, ATTRIBUTE_DOT_STATE);
    forget_attribute(&inherited, ATTRIBUTE_DOT_LOAD);
    forget_attribute(&inherited, ATTRIBUTE_DOT_ID);
    inherited.in_sum = false;
  }
  if (!frame->yields) inherited.thread = 0;
  if (!frame->may_stop) inherited.site = (Location){0};
  return inherited;
}

LowerFrame *find_copy(const Specializations *copies, Inherited wanted) {
  for (size_t k = copies->all.count; k-- > 0;) {
    const FunctionCopy *copy = &copies->all.items[k];
    Inherited needed = as_it_matters_to(copy->frame, wanted);
    if (!memcmp(&needed, &copy->start, sizeof needed)) return copy->frame;
  }
  return NULL;
}

static size_t *copy_count(Lower *lower, const AstNode *function) {
  uintptr_t key = (uintptr_t)function;
  size_t *count = table_get(&lower->copy_counts, &key, sizeof key);
  if (!count)
    table_put(lower->arena, &lower->copy_counts, &key, sizeof key, count = ARENA_NEW(lower->arena, size_t));
  return count;
}

void add_copy(Lower *lower, Specializations *copies, LowerFrame *frame, Inherited start) {
  VEC_PUSH(lower->arena, copies->all, (FunctionCopy){frame, as_it_matters_to(frame, start)});
  ++*copy_count(lower, frame->function);
}

// An inline function and the library's are meant to cost nothing, so each use gets its own.
bool has_enough_copies(Lower *lower, const AstNode *function) {
  return !function->is_inline && !unit_in_library(lower->unit, function->at) &&
         *copy_count(lower, function) >= ENOUGH_COPIES;
}
