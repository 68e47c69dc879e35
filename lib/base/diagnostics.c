// Builds diagnostics, counts them, drops repeats, and hands them to the sink.
#include "base/diagnostics.h"

#include "base/text.h"

static const char *const CODE_NAMES[] = {
#define CODE(name, word) [CODE_##name] = (word),
#include "base/codes/all.def"
#undef CODE
};

const char *diagnostic_code_name(DiagnosticCode code) {
  return CODE_NAMES[code];
}

DiagnosticCode diagnostic_code_named(const char *name) {
  for (size_t code = 0; code < COUNT_OF(CODE_NAMES); code++)
    if (string_equal(CODE_NAMES[code], name)) return (DiagnosticCode)code;
  return CODE_NONE;
}

const char *severity_name(Severity severity) {
  static const char *const names[] = {
      [SEVERITY_ERROR] = "error", [SEVERITY_WARNING] = "warning", [SEVERITY_NOTE] = "note"};
  return names[severity];
}

// ---- Building

Diagnostic diagnostic_vnew(Severity severity, DiagnosticCode code, Location at, const char *format,
                           va_list arguments) {
  Diagnostic diagnostic = {.code = code, .severity = severity, .at = at};
  diagnostic.text = arena_vprintf(&diagnostic.arena, format, arguments);
  return diagnostic;
}

Diagnostic diagnostic_new(Severity severity, DiagnosticCode code, Location at, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  Diagnostic diagnostic = diagnostic_vnew(severity, code, at, format, arguments);
  va_end(arguments);
  return diagnostic;
}

Diagnostic diagnostic_error(DiagnosticCode code, Location at, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  Diagnostic diagnostic = diagnostic_vnew(SEVERITY_ERROR, code, at, format, arguments);
  va_end(arguments);
  return diagnostic;
}

Diagnostic diagnostic_warning(DiagnosticCode code, Location at, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  Diagnostic diagnostic = diagnostic_vnew(SEVERITY_WARNING, code, at, format, arguments);
  va_end(arguments);
  return diagnostic;
}

void diagnostic_note(Diagnostic *diagnostic, Location at, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *text = arena_vprintf(&diagnostic->arena, format, arguments);
  va_end(arguments);
  VEC_PUSH(&diagnostic->arena, diagnostic->notes, (DiagnosticNote){at, text});
}

void diagnostic_free(Diagnostic *diagnostic) {
  arena_free(&diagnostic->arena);
  *diagnostic = (Diagnostic){0};
}

// ---- Saying

bool diag_gave_up(const Diagnostics *diagnostics) {
  return diagnostics->errors > DIAGNOSTICS_MAX_ERRORS;
}

void say_diagnostic(Diagnostics *diagnostics, Diagnostic *diagnostic) {
  bool is_heard = diagnostics->sink && !diag_gave_up(diagnostics);
  diagnostics->errors += diagnostic->severity == SEVERITY_ERROR;
  diagnostics->warnings += diagnostic->severity == SEVERITY_WARNING;
  if (diag_gave_up(diagnostics)) {
    diagnostic->code = CODE_TOO_MANY_ERRORS;
    diagnostic->text = arena_printf(&diagnostic->arena, "too many errors: stopping after the first %d",
                                    DIAGNOSTICS_MAX_ERRORS);
    diagnostic->notes.count = 0;
  }
  if (is_heard) diagnostics->sink(diagnostics, diagnostic);
  diagnostic_free(diagnostic);
}

bool said_add(Said *said, const Diagnostic *diagnostic) {
  Location at = diagnostic->at;
  const char *path = at.source ? at.source->path : diagnostic->path;
  Arena scratch = {0};
  const char *key = arena_printf(&scratch, "%d %d %u %s\n%s", diagnostic->code, diagnostic->severity,
                                 at.offset, path ? path : "", diagnostic->subject ? diagnostic->subject : "");
  bool is_new = table_add(said->arena, &said->keys, key);
  arena_free(&scratch);
  return is_new;
}

bool say_once(Diagnostics *diagnostics, Said *said, Diagnostic *diagnostic) {
  bool is_new = said_add(said, diagnostic);
  if (is_new) say_diagnostic(diagnostics, diagnostic);
  diagnostic_free(diagnostic);
  return is_new;
}

void say_error(Diagnostics *diagnostics, DiagnosticCode code, Location at, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  Diagnostic diagnostic = diagnostic_vnew(SEVERITY_ERROR, code, at, format, arguments);
  va_end(arguments);
  say_diagnostic(diagnostics, &diagnostic);
}

void say_warning(Diagnostics *diagnostics, DiagnosticCode code, Location at, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  Diagnostic diagnostic = diagnostic_vnew(SEVERITY_WARNING, code, at, format, arguments);
  va_end(arguments);
  say_diagnostic(diagnostics, &diagnostic);
}

void say_file_error(Diagnostics *diagnostics, DiagnosticCode code, const char *path, const char *format,
                    ...) {
  va_list arguments;
  va_start(arguments, format);
  Diagnostic diagnostic = diagnostic_vnew(SEVERITY_ERROR, code, (Location){0}, format, arguments);
  va_end(arguments);
  diagnostic.path = path;
  say_diagnostic(diagnostics, &diagnostic);
}
