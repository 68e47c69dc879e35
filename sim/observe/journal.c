// Words the prints and the watched writes of a run. A print in a loop gives tens of millions of lines, so an
// ordinary one is made without printf and without allocating.
#include "observe/journal.h"

#include "data/number.h"
#include "image/region.h"
#include "isa/element.h"
#include "report/ending.h"

#include <string.h>

enum { FLUSH_BYTES = 64 << 10 };

static void add_number(Text *line, ScalarType type, uint32_t bits) {
  if (type_words(type) == 1) bits &= UINT16_MAX;
  if (!type_is_float(type)) {
    text_add_integer(line, (int64_t)element_to_double(type, bits));
    return;
  }
  char number[NUMBER_TEXT_BYTES];
  number_format(number, type, bits, false);
  text_add(line, number);
}

static void add_print(Text *line, const Probe *probe, const uint32_t *values) {
  size_t next = probe->conditional;
  const char *text = probe->text;
  for (const char *hole = NULL; next < probe->values.count && (hole = strstr(text, "{}")); next++) {
    text_add_bytes(line, text, (size_t)(hole - text));
    ScalarType type = probe->values.items[next].type;
    if (probe->is_hex)
      text_printf(line, "%x", type_words(type) == 1 ? values[next] & UINT16_MAX : values[next]);
    else
      add_number(line, type, values[next]);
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

// `cycle 12 (1, 0) take.w:3: `
static void add_heading(Text *line, const Image *image, const Event *event, Place at) {
  text_add(line, "cycle ");
  text_add_integer(line, (int64_t)event->cycle);
  text_add(line, " (");
  text_add_integer(line, image_tile_x(image, event->tile));
  text_add(line, ", ");
  text_add_integer(line, image_tile_y(image, event->tile));
  text_add(line, ") ");
  place_add(line, at);
  text_add(line, ": ");
}

static void make_printable(Text *lines, size_t start) {
  if (diag_is_printable(lines->chars + start, lines->length - start)) return;
  Arena scratch = {0};
  const char *line = diag_printable(&scratch, lines->chars + start);
  lines->length = start;
  text_add(lines, line);
  arena_free(&scratch);
}

static void end_line(Journal *journal) {
  text_add(&journal->pending, "\n");
  journal->is_in_line = false;
}

static void add_line(void *context, const Event *event, const uint32_t *values) {
  Journal *journal = context;
  const Image *image = journal->image;
  if (ferror_unlocked(journal->out)) return;
  if (!journal->patches) journal->patches = image_patch_grid(image, journal->arena);
  const Kernel *kernel = &image->kernels.items[image->patches.items[journal->patches[event->tile]].kernel];
  const Probe *probe =
      event->kind == EVENT_PRINT ? kernel_probe(kernel, (size_t)event->index, &kernel) : NULL;
  Text *lines = &journal->pending;
  if (journal->is_in_line &&
      (!probe || event->cycle != journal->last.cycle || event->tile != journal->last.tile))
    end_line(journal);
  size_t start = lines->length;
  if (!journal->is_in_line)
    add_heading(lines, image, event,
                probe ? kernel_place(kernel, probe->at) : instruction_place(kernel, event->instruction));
  if (probe)
    add_print(lines, probe, values);
  else if (event->kind == EVENT_WRITE)
    add_write(lines, &kernel->symbols.items[event->symbol], event);
  else
    text_printf(lines, "this tile has logged %d lines, and logs no more", MAX_LOGGED_EVENTS);
  make_printable(lines, start);
  journal->last = *event;
  journal->is_in_line = probe && probe->has_more;
  if (journal->is_in_line) return;
  end_line(journal);
  if (lines->length >= FLUSH_BYTES) journal_flush(journal);
}

static bool wants_write(void *context, uint32_t tile, int32_t symbol, uint64_t cycle) {
  const Journal *journal = context;
  return watch_wants(journal->watch, tile, symbol, cycle);
}

void journal_start(Journal *journal, Observer *observer, Arena *arena, const Image *image, const Watch *watch,
                   FILE *out) {
  *journal = (Journal){arena, image, out, watch, .pending = {.arena = arena}};
  observer->log = add_line;
  observer->log_context = journal;
  observer->watched = journal->watch->symbols;
  observer->wants_write = wants_write;
}

void journal_flush(Journal *journal) {
  Text *lines = &journal->pending;
  if (journal->is_in_line) end_line(journal);
  if (!lines->length) return;
  if (journal->progress) progress_make_way(journal->progress, journal->out);
  if (fwrite(lines->chars, 1, lines->length, journal->out) == lines->length) fflush(journal->out);
  lines->length = 0;
}
