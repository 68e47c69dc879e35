// Reads test.rc. Quotes group words, and nothing else is special: no shell sees a row.
#include "rows.h"

#include "base/table.h"
#include "base/text.h"

#include <fnmatch.h>
#include <string.h>

typedef struct Reader {
  Arena *arena;
  Diagnostics *diagnostics;
  const Source *source;
  const char *next;
  Table labels; // the Location of each
} Reader;

static Location here(const Reader *reader) {
  return (Location){reader->source, (uint32_t)(reader->next - reader->source->text), 0};
}

// Moves to the next word of this line, if there is one.
static bool at_word(Reader *reader) {
  reader->next += strspn(reader->next, " \t");
  return !strchr("#\n", *reader->next);
}

// NULL after an error.
static const char *read_word(Reader *reader) {
  Text word = {.arena = reader->arena};
  while (!strchr(" \t\n", *reader->next)) {
    const char *instead = look_alike(reader->next, strnlen(reader->next, 4));
    if (instead) {
      say_error(reader->diagnostics, CODE_SYNTAX_ERROR, here(reader),
                "syntax error: this only looks like `%s`; type that instead", instead);
      return NULL;
    }
    if (!strchr("\"'", *reader->next)) {
      text_add_byte(&word, *reader->next++);
      continue;
    }
    const char *inside = reader->next + 1;
    size_t length = strcspn(inside, *reader->next == '"' ? "\"\n" : "'\n");
    if (inside[length] != *reader->next) {
      say_error(reader->diagnostics, CODE_UNTERMINATED, here(reader),
                "unterminated quote: close it on the same line");
      return NULL;
    }
    text_add_bytes(&word, inside, length);
    reader->next = inside + length + 1;
  }
  return text_string(&word);
}

// Returns what is wrong with the word, or NULL.
static const char *add_word(Arena *arena, Row *row, const char *word, Location at) {
  size_t length = strcspn(word, "=");
  const char *name = string_nfc(arena, word, length);
  if (!word[length]) {
    if (row->settings.count) return "expected VAR=value; put a value with spaces in quotes";
    if (!length || strpbrk(word, "/$ \t")) return "a label or tag is a word without `/`, `$` or spaces";
    VEC_PUSH(arena, row->words, name);
    row->label = name;
    return NULL;
  }
  if (!row->label) return "a row starts with its label, before any VAR=value";
  if (!length || name_length(name, strlen(name)) != strlen(name))
    return "expected a variable's name, with no space before its `=`";
  VEC_PUSH(arena, row->settings, (RowSetting){name, word + length + 1, at});
  return NULL;
}

static bool read_row(Reader *reader, Row *row) {
  while (at_word(reader)) {
    Location at = here(reader);
    const char *word = read_word(reader);
    if (!word) return false;
    at = location_join(at, here(reader));
    const char *problem = add_word(reader->arena, row, word, at);
    if (problem) {
      say_error(reader->diagnostics, CODE_SYNTAX_ERROR, at, "syntax error: %s", problem);
      return false;
    }
  }
  return true;
}

static void claim_label(Reader *reader, const char *label, Location at) {
  const Location *earlier = table_find(&reader->labels, label);
  if (earlier) {
    Diagnostic error =
        diagnostic_error(CODE_LABEL_USED_TWICE, at,
                         "label used twice: both rows would be built in test-%s; rename one", label);
    diagnostic_note(&error, *earlier, "the first is here");
    say_diagnostic(reader->diagnostics, &error);
  } else {
    table_set(reader->arena, &reader->labels, label, arena_copy(reader->arena, &at, sizeof at));
  }
}

bool rows_parse(Rows *rows, Arena *arena, Diagnostics *diagnostics, const Source *source) {
  Reader reader = {.arena = arena, .diagnostics = diagnostics, .source = source, .next = source->text};
  int errors = diagnostics->errors;
  for (; *reader.next && !diag_gave_up(diagnostics); reader.next += strcspn(reader.next, "\n") + 1) {
    Row row = {0};
    Location start = here(&reader);
    if (!read_row(&reader, &row) || !row.label) continue;
    claim_label(&reader, row.label, start);
    VEC_PUSH(arena, *rows, row);
  }
  return diagnostics->errors == errors;
}

bool row_matches(const Row *row, const char *pattern) {
  VEC_EACH (word, row->words)
    if (string_equal(pattern, *word) || fnmatch(pattern, *word, 0) == 0) return true;
  return false;
}
