// Chooses the variables to watch, and prints the prints and writes of a run.
#include "observe/journal.h"

#include "base/text.h"
#include "data/number.h"

#include <inttypes.h>
#include <string.h>

// `acc.2` is another variable that the source calls `acc`.
static bool is_called(const Symbol *symbol, const char *variable) {
  if (!string_starts_with(symbol->name, variable)) return false;
  const char *rest = symbol->name + strlen(variable);
  return !*rest || (*rest == '.' && rest[1] && !rest[1 + strspn(rest + 1, "0123456789")]);
}

static bool covers(WatchedName name, int32_t region) {
  return name.region == NO_INDEX || name.region == region;
}

static WatchedName split_name(const Image *image, const char *text) {
  VEC_EACH (region, image->regions)
    if (string_starts_with(text, *region) && text[strlen(*region)] == '.')
      return (WatchedName){(int32_t)(region - image->regions.items), text + strlen(*region) + 1};
  return (WatchedName){NO_INDEX, text};
}

static bool mark_symbols(bool **marks, Arena *arena, const Image *image, WatchedName name, Nearest *nearest) {
  bool found = false, *tried = ARENA_ARRAY(arena, bool, image->kernels.count);
  VEC_EACH (patch, image->patches) {
    if (patch->kernel == NO_INDEX || tried[patch->kernel] || !covers(name, patch->region)) continue;
    tried[patch->kernel] = true;
    const Kernel *kernel = &image->kernels.items[patch->kernel];
    VEC_EACH (symbol, kernel->symbols) {
      nearest_offer(nearest, symbol->name);
      if (is_called(symbol, name.variable))
        found = marks[patch->kernel][symbol - kernel->symbols.items] = true;
    }
  }
  return found;
}

static bool **no_marks(Arena *arena, const Image *image) {
  bool **marks = ARENA_ARRAY(arena, bool *, image->kernels.count);
  for (size_t i = 0; i < image->kernels.count; i++)
    marks[i] = ARENA_ARRAY(arena, bool, image->kernels.items[i].symbols.count);
  return marks;
}

bool watch_from_terms(Watch *watch, Arena *arena, Diagnostics *diagnostics, const Terms *terms,
                      const Image *image, const char *path) {
  bool **marks = NULL;
  VEC_EACH (term, terms->given) {
    if (!string_equal(term->key, "watch")) continue;
    if (!marks) marks = no_marks(arena, image);
    WatchedName name = split_name(image, string_nfc(arena, term->value, strlen(term->value)));
    Nearest nearest = {.word = name.variable};
    if (!mark_symbols(marks, arena, image, name, &nearest)) {
      Diagnostic unknown =
          diagnostic_error(CODE_NO_SUCH_SYMBOL, (Location){0}, "no such symbol to watch: `%s`", term->value);
      unknown.path = path;
      if (nearest.best)
        diagnostic_note(&unknown, (Location){0}, "did you mean `%s`?", nearest.best);
      else
        diagnostic_note(&unknown, (Location){0},
                        "the map lists the symbols; a local kept in a register has none");
      say_diagnostic(diagnostics, &unknown);
      return false;
    }
    VEC_PUSH(arena, watch->names, name);
  }
  watch->symbols = (const bool *const *)marks;
  return true;
}

// ---- The lines

static void add_number(Text *line, ScalarType type, uint32_t bits) {
  char number[NUMBER_TEXT_BYTES];
  number_format(number, type, type_words(type) == 1 ? bits & UINT16_MAX : bits, false);
  text_add(line, number);
}

static void add_print(Text *line, const Probe *probe, const uint32_t *values) {
  size_t next = probe->conditional;
  const char *text = probe->text;
  for (const char *hole = NULL; next < probe->values.count && (hole = strstr(text, "{}")); next++) {
    text_add_bytes(line, text, (size_t)(hole - text));
    add_number(line, probe->values.items[next].type, values[next]);
    text = hole + 2;
  }
  text_add(line, text);
}

static void add_element(Text *line, const Symbol *symbol, size_t element) {
  size_t inner = symbol_words(symbol) / symbol->element_words;
  text_add(line, symbol->name);
  VEC_EACH (dimension, symbol->dimensions) {
    inner /= dimension->size;
    text_printf(line, "[%zu]", element / inner % dimension->size);
  }
}

// One write may cover two 16-bit elements, or a part of a wider one.
static void add_write(Text *line, const Symbol *symbol, const Event *event) {
  const char *separator = "";
  for (int word = 0; word < event->index; word++) {
    size_t offset = (size_t)event->address + word - symbol->address;
    if (offset >= symbol_words(symbol)) continue;
    uint32_t bits = event->value >> 16 * word;
    text_add(line, separator);
    separator = ", ";
    add_element(line, symbol, offset / symbol->element_words);
    if (symbol->element_words == type_words(symbol->type) && offset % symbol->element_words == 0 &&
        word + symbol->element_words <= event->index) {
      text_add(line, " ← ");
      add_number(line, symbol->type, bits);
      word += symbol->element_words - 1;
    } else {
      text_printf(line, " word %zu ← 0x%04x", offset % symbol->element_words, bits & UINT16_MAX);
    }
  }
}

// Regions may share a kernel, and the engines watch by kernel.
static bool is_wanted(const Ending *ending, const Watch *watch, const Event *event) {
  if (event->kind != EVENT_WRITE) return event->kind == EVENT_PRINT || event->kind == EVENT_PRINTS_MUTED;
  const Symbol *symbol = &ending_kernel(ending, event->tile)->symbols.items[event->symbol];
  VEC_EACH (name, watch->names)
    if (covers(*name, ending->image->patches.items[ending->patches[event->tile]].region) &&
        is_called(symbol, name->variable))
      return true;
  return false;
}

static void print_event(const Ending *ending, const Event *event, const uint32_t *values, FILE *out) {
  Arena arena = {0};
  Text line = {.arena = &arena};
  const Kernel *kernel = ending_kernel(ending, event->tile);
  const Probe *probe = event->kind == EVENT_PRINT ? &kernel->probes.items[event->index] : NULL;
  Place at = probe ? kernel_place(kernel, probe->at) : instruction_place(kernel, event->instruction);
  text_printf(&line, "cycle %" PRIu64 " %s %s: ", event->cycle, tile_text(&arena, ending->image, event->tile),
              place_text(&arena, at));
  if (probe)
    add_print(&line, probe, values);
  else if (event->kind == EVENT_WRITE)
    add_write(&line, &kernel->symbols.items[event->symbol], event);
  else
    text_printf(&line, "this tile has logged %d lines, and logs no more", MAX_LOGGED_EVENTS);
  fprintf(out, "%s\n", diag_printable(&arena, text_string(&line)));
  arena_free(&arena);
}

static void log_line(void *context, const Event *event, const uint32_t *values) {
  const Journal *journal = context;
  if (is_wanted(&journal->ending, journal->watch, event))
    print_event(&journal->ending, event, values, journal->out);
}

void journal_start(Journal *journal, Observer *observer, Arena *arena, const Image *image, const Watch *watch,
                   FILE *out) {
  *journal = (Journal){ending_new(arena, image, ARENA_NEW(arena, Outcome)), watch, out};
  observer->log = log_line;
  observer->log_context = journal;
}
