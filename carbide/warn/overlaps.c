// Warns of two variables that are pinned over one another by number, and of two FIFOs with a word in common.
// The register window is left out, as a kernel often has several views of one register.
#include "warn/warn.h"

#include <stdlib.h>

typedef struct Extent {
  const WordClaim *claim;
  uint32_t root;
  int64_t first, end;
} Extent;

typedef void OverlapReport(Unit *unit, const Extent *earlier, const Extent *later);

static int by_first_word(const void *a, const void *b) {
  const Extent *left = a, *right = b;
  if (left->root != right->root) return left->root < right->root ? -1 : 1;
  if (left->first != right->first) return left->first < right->first ? -1 : 1;
  return left->claim < right->claim ? -1 : 1;
}

// Each copy of a function repeats its declarations.
static bool is_one_declaration(const WordClaim *a, const WordClaim *b) {
  return a->at.source == b->at.source && a->at.offset == b->at.offset;
}

// Lowering has given one root to all objects that share a word.
static void find_overlaps(Unit *unit, WordClaims claims, OverlapReport *report) {
  VEC(Extent) extents = {0};
  VEC_EACH (claim, claims) {
    const IrObject *object = claim->object, *root = ir_root(object);
    int64_t first = object->alias_offset + (root->address == NO_INDEX ? 0 : root->address);
    if (object->words)
      VEC_PUSH(unit->arena, extents, (Extent){claim, root->id, first, first + object->words});
  }
  if (extents.count) qsort(extents.items, extents.count, sizeof(Extent), by_first_word);
  const Extent *widest = NULL;
  VEC_EACH (extent, extents) {
    bool overlaps = widest && widest->root == extent->root && extent->first < widest->end;
    if (overlaps && !is_one_declaration(widest->claim, extent->claim)) {
      bool is_later = extent->claim > widest->claim;
      report(unit, is_later ? widest : extent, is_later ? extent : widest);
    }
    if (!overlaps || extent->end > widest->end) widest = extent;
  }
}

static void report_pins(Unit *unit, const Extent *earlier, const Extent *later) {
  const char *other = earlier->claim->name;
  Diagnostic warning = diagnostic_warning(
      CODE_PINNED_OVER, later->claim->at,
      "'%s' is pinned over '%s': it takes the words 0x%04x to 0x%04x; move it, or write address(&%s) if it "
      "is meant as an alias",
      later->claim->name, other, (unsigned)later->first, (unsigned)later->end - 1, other);
  diagnostic_note(&warning, earlier->claim->at, "'%s' takes 0x%04x to 0x%04x", other,
                  (unsigned)earlier->first, (unsigned)earlier->end - 1);
  warning.subject = other;
  unit_say(unit, &warning);
}

static void report_fifos(Unit *unit, const Extent *earlier, const Extent *later) {
  const WordClaim *first = earlier->claim, *second = later->claim;
  Diagnostic warning = diagnostic_warning(
      CODE_FIFOS_SHARE_MEMORY, second->at,
      "the FIFOs '%s' and '%s' share words of '%s', so each overwrites the other's values; give each an "
      "array or a slice of its own",
      first->name, second->name, second->object->name);
  diagnostic_note(&warning, first->at, "'%s' keeps its values in '%s'", first->name, first->object->name);
  warning.subject = first->name;
  unit_say(unit, &warning);
}

void warn_of_overlaps(Unit *unit, const IrProgram *program, const SourceNotes *notes) {
  find_overlaps(unit, notes->pins, report_pins);
  WordClaims stores = {0};
  VEC_EACH (each, program->channels) {
    const IrChannel *channel = *each;
    if (channel->kind != CHANNEL_ITERATOR && channel->walk.start.object)
      VEC_PUSH(unit->arena, stores, (WordClaim){channel->name, channel->at, channel->walk.start.object});
  }
  find_overlaps(unit, stores, report_fifos);
}
