// The front end's reports.
#include "front/unit.h"

void unit_say(Unit *unit, Diagnostic *diagnostic) {
  bool is_wanted = diagnostic->severity == SEVERITY_ERROR || !unit->options->collect;
  unit->said.arena = unit->arena;
  if (is_wanted && !diag_gave_up(unit->diagnostics))
    say_once(unit->diagnostics, &unit->said, diagnostic);
  else
    diagnostic_free(diagnostic);
}

void unit_error(Unit *unit, DiagnosticCode code, Location at, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  Diagnostic error = diagnostic_vnew(SEVERITY_ERROR, code, at, format, arguments);
  va_end(arguments);
  unit_say(unit, &error);
}

void unit_redeclared(Unit *unit, Location at, Location first, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  Diagnostic error = diagnostic_vnew(SEVERITY_ERROR, CODE_ALREADY_DECLARED, at, format, arguments);
  va_end(arguments);
  diagnostic_note(&error, first, "it was declared here");
  unit_say(unit, &error);
}

void unit_extension(Unit *unit, Location at, const char *what) {
  if (!unit->options->portable || unit_in_library(unit, at)) return;
  Diagnostic warning =
      diagnostic_warning(CODE_NOT_PORTABLE, at,
                         "not portable: %s is an extension, which the vendor's tools may not build", what);
  unit_say(unit, &warning);
}

bool unit_in_library(const Unit *unit, Location at) {
  VEC_EACH (file, unit->files) {
    if (file->source == at.source) return file->in_library;
  }
  return false;
}
