// The request `launch`. Its arguments become terms, which are then read as a command line's are.
#include "dap/adapter.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

// Any other would be served at once, on the stream that the protocol uses.
static bool is_own_term(const char *term) {
  size_t length = strcspn(term, "=");
  for (const TermSpec *spec = fabdb_spec()->terms; spec->key; spec++)
    if (strlen(spec->key) == length && !strncmp(spec->key, term, length)) return true;
  return false;
}

static bool gather_terms(Adapter *adapter, const json_t *arguments, Strings *words) {
  Arena *arena = &adapter->arena;
  const char *program = argument_text(arguments, "program");
  const json_t *more = json_object_get(arguments, "args");
  VEC_PUSH(arena, *words, "fabdb");
  VEC_EACH (term, adapter->terms->given)
    if (*term->value && is_own_term(term->key) && !(program && string_equal(term->key, "elf")))
      VEC_PUSH(arena, *words, arena_printf(arena, "%s=%s", term->key, term->value));
  if (more && !json_is_array(more) && !json_is_null(more))
    return debugger_fail(&adapter->debugger, "`args` must be a list of terms.");
  bool resumes = false;
  for (size_t k = 0; k < json_array_size(more); k++) {
    const char *term = json_string_value(json_array_get(more, k));
    if (!term || !is_own_term(term))
      return debugger_fail(&adapter->debugger,
                           "Item %zu of `args` is not one of the terms that `fabdb help` lists.", k + 1);
    resumes |= string_starts_with(term, "resume=");
    VEC_PUSH(arena, *words, arena_strdup(arena, term));
  }
  if (program && !resumes) VEC_PUSH(arena, *words, arena_printf(arena, "elf=%s", program));
  return words->count > 1 ||
         debugger_fail(&adapter->debugger, "The launch needs `program`, the image to debug.");
}

// A launch that fails leaves the adapter as it was, so another may follow.
static void undo_launch(Adapter *adapter) {
  Debugger *debugger = &adapter->debugger;
  int last_number = debugger->breakpoints.last_number;
  debugger_close(debugger);
  *debugger = (Debugger){.breakpoints.last_number = last_number};
  const char *said = capture_take(&adapter->said, &debugger->scratch);
  debugger_fail(debugger, "%.*s", (int)strlen(said) - string_ends_with(said, "\n"), said);
}

json_t *request_launch(Adapter *adapter, const json_t *arguments) {
  Debugger *debugger = &adapter->debugger;
  Job *job = &debugger->job;
  const char *folder = argument_text(arguments, "cwd");
  Strings words = {0};
  if (adapter->is_launched) {
    debugger_fail(debugger, "An image has been launched already.");
    return NULL;
  }
  if (!gather_terms(adapter, arguments, &words)) return NULL;
  if (folder && *folder && chdir(folder) != 0) {
    debugger_fail(debugger, "Cannot work in %s: %s.", folder, strerror(errno));
    return NULL;
  }
  debugger->out = adapter->said.stream;
  job->diagnostics = (Diagnostics){.sink = print_for_people, .tool = "fabdb", .out = debugger->out};
  adapter->is_launched = terms_parse(&job->terms, &job->arena, &job->diagnostics, fabdb_spec(),
                                     (int)words.count, (char **)words.items, &(int){0}) &&
                         debugger_open(debugger) == EXIT_OK;
  adapter->stops_on_entry = json_is_true(json_object_get(arguments, "stopOnEntry"));
  if (!adapter->is_launched) undo_launch(adapter);
  return adapter->is_launched ? json_object() : NULL;
}
