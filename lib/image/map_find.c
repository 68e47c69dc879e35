// Finds the symbol that a user names, or says what else there is.
#include "image/map.h"

#include <string.h>

enum { MOST_CANDIDATES = 24 };

typedef struct Candidates {
  Text names;
  size_t count;
  const MapEntry *last;
} Candidates;

static void add_candidate(Candidates *candidates, const MapEntry *entry) {
  if (candidates->count < MOST_CANDIDATES)
    text_printf(&candidates->names, "%s%s", candidates->count ? ", " : "", entry->name);
  if (candidates->count == MOST_CANDIDATES) text_add(&candidates->names, ", ...");
  candidates->count++;
  candidates->last = entry;
}

// Why a variable that some kernel of this region has is not one of the region's symbols; or NULL.
static const char *why_left_out(const ImageRegion *region, Arena *arena, const char *name) {
  const char *prefix = arena_printf(arena, "%s.", region->name);
  if (string_starts_with(name, prefix)) name += strlen(prefix);
  SymbolList exports = region_exports(region, arena);
  VEC_EACH (symbol, exports)
    if (string_equal((*symbol)->name, name)) return "its line was cut from this map";
  VEC_EACH (kernel, region->kernels) {
    const Symbol *symbol = kernel_symbol(*kernel, name);
    if (!symbol) continue;
    if (!symbol->exported) return "it is a local variable, and only top-level ones are in the map";
    return arena_printf(
        arena, "the kernels of the region %s do not all have it in one shape; name their tiles apart",
        region->name);
  }
  return NULL;
}

static void report_missing(const Map *map, Arena *arena, Diagnostics *diagnostics, const char *path,
                           const char *name) {
  Candidates all = {.names = {.arena = arena}};
  Nearest nearest = {.word = name};
  const char *hint = NULL;
  VEC_EACH (entry, *map) {
    if (!hint && (entry == map->items || entry[-1].region != entry->region))
      hint = why_left_out(entry->region, arena, name);
    if (!entry->symbol) continue;
    add_candidate(&all, entry);
    nearest_offer(&nearest, strchr(name, '.') ? entry->name : entry->symbol->name);
  }
  if (!hint && nearest.best) hint = arena_printf(arena, "did you mean '%s'?", nearest.best);
  Diagnostic error = diagnostic_error(CODE_NO_SUCH_SYMBOL, (Location){0}, "no such symbol '%s'%s%s", name,
                                      hint ? ": " : "", hint ? hint : "");
  error.path = path;
  diagnostic_note(&error, (Location){0}, "the symbols are: %s", all.count ? text_string(&all.names) : "none");
  say_diagnostic(diagnostics, &error);
}

const MapEntry *map_find(const Map *map, Arena *arena, Diagnostics *diagnostics, const char *path,
                         const char *name) {
  Candidates bare = {.names = {.arena = arena}};
  name = string_nfc(arena, name, strlen(name));
  VEC_EACH (entry, *map) {
    if (!entry->symbol) continue;
    // A region that is named after its file has the accents that the file system gave it.
    if (string_equal(string_nfc(arena, entry->name, strlen(entry->name)), name)) return entry;
    if (string_equal(entry->symbol->name, name)) add_candidate(&bare, entry);
  }
  if (bare.count == 1) return bare.last;
  if (bare.count == 0)
    report_missing(map, arena, diagnostics, path, name);
  else
    say_file_error(diagnostics, CODE_AMBIGUOUS_SYMBOL, path, "the symbol '%s' is ambiguous; name one of: %s",
                   name, text_string(&bare.names));
  return NULL;
}
