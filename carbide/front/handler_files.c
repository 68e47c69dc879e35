// Words the compiler's errors about handler files, and finds the places that they name.
#include "front/handler_files.h"

#include "handlers/files.h"

void write_offered_handlers(Unit *unit, const Interface *interface, Text *out) {
  const char *text = handler_file_write(unit->arena, HANDLERS_OFFERED, interface);
  if (text)
    text_add(out, text);
  else
    say_error(unit->diagnostics, CODE_INVALID_UTF8, (Location){0},
              "invalid UTF-8 in a source file's path; rename the file or folder");
}

bool read_agreed_handlers(Unit *unit, const Source *source, Interface *interface) {
  json_error_t error;
  json_t *root = json_loadb(source->text, source->length, 0, &error);
  if (!root) {
    say_error(unit->diagnostics, CODE_SYNTAX_ERROR, source_location(source, error.line, error.column),
              "syntax error: %s", error.text);
    return false;
  }
  HandlerFileProblem problem = handler_file_read(unit->arena, HANDLERS_AGREED, root, interface);
  json_decref(root);
  if (problem.key)
    say_file_error(unit->diagnostics, CODE_BAD_HANDLER_FILE, source->path, "bad handler file: %s",
                   problem.why);
  return !problem.key;
}

Location agreed_location(Unit *unit, FilePlace place) {
  if (!place.file || !string_ends_with(place.file, ".w")) return (Location){0};
  Source *source = table_find(&unit->other_kernels, place.file);
  if (!source) {
    source = source_load(unit->arena, &(Diagnostics){0}, unit->options->sources, place.file, (Location){0});
    table_set(unit->arena, &unit->other_kernels, place.file, source);
  }
  return source ? source_location(source, place.line, place.column) : (Location){0};
}
