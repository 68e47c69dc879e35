// Checks a kernel's scopes, and prints them. docs/assembly.md has their text.
#include "image/scopes.h"

#include "image/checksum.h"
#include "isa/machine.h"
#include "isa/text.h"

#include <string.h>

const char *const source_kind_names[] = {"number", "array", "struct", "union"};
const char *const entry_kind_names[] = {"value", "object", "frame", "arm"};
const char *const point_kind_names[] = {"before", "inside", "at_probe"};
const char *const point_stop_names[] = {"never", "statement", "turn"};

bool formulas_equal(const Formula *a, const Formula *b) {
  if (!a->is_known || !b->is_known) return a->is_known == b->is_known;
  for (int k = 0; k < FORMULA_TERMS; k++) {
    const FormulaTerm *x = &a->terms[k], *y = &b->terms[k];
    if (x->factor != y->factor || (x->factor && (x->in_memory != y->in_memory || x->place != y->place)))
      return false;
  }
  return a->addend == b->addend;
}

// ---- Checking

static bool line_is_sound(const Scopes *scopes, SourceLine at) {
  return at.file < scopes->files.count || (at.file == 0 && at.line == 0);
}

static bool formula_is_sound(const Formula *formula) {
  for (int k = 0; k < FORMULA_TERMS; k++)
    if (!formula->terms[k].in_memory && formula->terms[k].place >= REGISTER_COUNT) return false;
  return true;
}

// Returns how deeply it nests, or more than DEEPEST_TYPE if it is unsound.
static unsigned type_depth(const Scopes *scopes, size_t index, const uint8_t *depths) {
  enum { UNSOUND = DEEPEST_TYPE + 1 };
  const SourceType *type = &scopes->types.items[index];
  if (type->kind >= SOURCE_KINDS || type->scalar > TYPE_F32 || type->count > UINT16_MAX) return UNSOUND;
  if (type->kind == SOURCE_NUMBER) return type->words == (uint32_t)type_words(type->scalar) ? 0 : UNSOUND;
  if (type->kind == SOURCE_ARRAY) return type->element < index ? depths[type->element] + 1U : UNSOUND;
  unsigned deepest = 0;
  VEC_EACH (member, type->members) {
    if (member->type >= index ||
        (uint64_t)member->offset + scopes->types.items[member->type].words > type->words)
      return UNSOUND;
    if (depths[member->type] > deepest) deepest = depths[member->type];
  }
  return deepest + 1;
}

static bool types_are_sound(const Scopes *scopes) {
  Arena scratch = {0};
  uint8_t *depths = ARENA_ARRAY(&scratch, uint8_t, scopes->types.count);
  bool sound = true;
  for (size_t k = 0; sound && k < scopes->types.count; k++)
    sound = (depths[k] = (uint8_t)type_depth(scopes, k, depths)) <= DEEPEST_TYPE;
  arena_free(&scratch);
  return sound;
}

static bool entry_is_sound(const Scopes *scopes, const ScopeEntry *entry) {
  if (entry->kind >= ENTRY_KINDS || entry->outer < NO_INDEX ||
      entry->outer >= entry - scopes->entries.items || !formula_is_sound(&entry->fixed) ||
      !line_is_sound(scopes, entry->at))
    return false;
  if (entry->kind > ENTRY_OBJECT) return !entry->has_length;
  return entry->type < scopes->types.count && (!entry->has_length || entry->outer != NO_INDEX) &&
         (entry->kind == ENTRY_OBJECT || scopes->types.items[entry->type].kind == SOURCE_NUMBER);
}

static bool point_is_sound(const Scopes *scopes, const ScopePoint *point, size_t instructions) {
  VEC_EACH (change, point->changes)
    if (change->entry >= scopes->entries.count || !formula_is_sound(&change->formula)) return false;
  return point->instruction < instructions &&
         (point == scopes->points.items || point[-1].instruction <= point->instruction) &&
         point->kind < POINT_KINDS && point->stop < POINT_STOPS && point->scope >= NO_INDEX &&
         point->scope < (int64_t)scopes->entries.count && line_is_sound(scopes, point->at);
}

bool scopes_are_sound(const Scopes *scopes, size_t instructions, size_t probes) {
  if (!types_are_sound(scopes) || scopes->globals > scopes->entries.count) return false;
  VEC_EACH (entry, scopes->entries)
    if (!entry_is_sound(scopes, entry)) return false;
  VEC_EACH (point, scopes->points)
    if (!point_is_sound(scopes, point, instructions) ||
        (point->kind == POINT_PROBE && point->probe >= probes))
      return false;
  return true;
}

// ---- Printing

#define OPENING "//#scope "

static void start_line(Text *text, const char *word, const char *name) {
  text_printf(text, OPENING "%s ", word);
  isa_print_string(text, name);
}

// `-1, R3, 8`
static void print_formula(Text *text, const Formula *formula) {
  const char *comma = "";
  for (const FormulaTerm *term = formula->terms; term < formula->terms + FORMULA_TERMS; term++) {
    if (!term->factor) continue;
    text_add(text, comma);
    if (term->factor != 1) text_printf(text, "%d, ", (int32_t)term->factor);
    text_printf(text, term->in_memory ? "[0x%04x]" : "R%x", term->place);
    comma = ", ";
  }
  if (formula->addend || !*comma) text_printf(text, "%s%d", comma, (int32_t)formula->addend);
}

static void end_line(Text *text, SourceLine at) {
  if (at.line) text_printf(text, " line(%u)", at.line);
  if (at.line && at.file) text_printf(text, " file(%u)", at.file);
  text_add(text, ";\n");
}

static void print_type(Text *text, const SourceType *type) {
  start_line(text, source_kind_names[type->kind], type->name);
  if (type->kind == SOURCE_NUMBER)
    text_printf(text, " as(%s)", type_name(type->scalar));
  else
    text_printf(text, " words(%u)", type->words);
  if (type->kind == SOURCE_ARRAY)
    text_printf(text, " type(%u) size(%u) step(%d)", type->element, type->count, type->stride);
  text_add(text, ";\n");
  VEC_EACH (member, type->members) {
    start_line(text, "member", member->name);
    text_printf(text, " type(%u) offset(%u);\n", member->type, member->offset);
  }
}

static void print_entry(Text *text, const ScopeEntry *entry) {
  start_line(text, entry_kind_names[entry->kind], entry->name);
  if (entry->kind <= ENTRY_OBJECT) text_printf(text, " type(%u)", entry->type);
  if (entry->outer != NO_INDEX) text_printf(text, " in(%d)", entry->outer);
  if (entry->has_length) text_add(text, " sized");
  if (entry->fixed.is_known) {
    text_add(text, " is(");
    print_formula(text, &entry->fixed);
    text_add(text, ")");
  }
  end_line(text, entry->at);
}

static void print_point(Text *text, const ScopePoint *point) {
  text_printf(text, OPENING "%s %u", point_kind_names[point->kind], point->instruction);
  if (point->scope != NO_INDEX) text_printf(text, " in(%d)", point->scope);
  if (point->probe) text_printf(text, " number(%u)", point->probe);
  if (point->stop) text_printf(text, " stop(%s)", point_stop_names[point->stop]);
  if (point->is_guarded) text_add(text, " guarded");
  VEC_EACH (change, point->changes) {
    text_printf(text, " now(%u%s", change->entry, change->formula.is_known ? ", " : "");
    if (change->formula.is_known) print_formula(text, &change->formula);
    text_add(text, ")");
  }
  end_line(text, point->at);
}

void scopes_print(Text *text, const Scopes *scopes, size_t instructions, const uint32_t *seal) {
  if (!scopes->entries.count) return;
  text_printf(text, OPENING "of %zu globals(%u)%s", instructions, scopes->globals,
              scopes->keeps_all ? " debug" : "");
  if (seal) text_printf(text, " seal(%u)", *seal);
  text_add(text, ";\n");
  VEC_EACH (file, scopes->files) {
    start_line(text, "file", *file);
    text_add(text, ";\n");
  }
  VEC_EACH (type, scopes->types) print_type(text, type);
  VEC_EACH (entry, scopes->entries) print_entry(text, entry);
  VEC_EACH (point, scopes->points) print_point(text, point);
}

uint32_t scopes_seal(const char *listing, size_t length) {
  return (uint32_t)checksum_of(listing, length);
}

size_t scopes_start(const char *listing) {
  const char *found = strstr(listing, "\n" OPENING);
  return found ? (size_t)(found - listing) + 1 : strlen(listing);
}
