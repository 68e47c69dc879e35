// The front end's reports.
#include "front/unit.h"

bool unit_report(Unit *unit, Severity severity, Location at, const char *format, va_list arguments) {
  if (diag_gave_up(unit->diagnostics) || (severity == SEVERITY_WARNING && unit->options->collect))
    return false;
  const char *message = arena_vprintf(unit->arena, format, arguments);
  const char *key = arena_printf(unit->arena, "%p %u %s", (const void *)at.source, at.offset, format);
  if (table_find(&unit->reported, key)) return false;
  table_set(unit->arena, &unit->reported, key, unit);
  if (severity == SEVERITY_ERROR)
    diag_error(unit->diagnostics, at, "%s", message);
  else
    diag_warning(unit->diagnostics, at, "%s", message);
  return true;
}

bool unit_error(Unit *unit, Location at, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  bool spoke = unit_report(unit, SEVERITY_ERROR, at, format, arguments);
  va_end(arguments);
  return spoke;
}

bool unit_warning(Unit *unit, Location at, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  bool spoke = unit_report(unit, SEVERITY_WARNING, at, format, arguments);
  va_end(arguments);
  return spoke;
}

void unit_extension(Unit *unit, Location at, const char *what) {
  if (unit->options->portable && !unit_in_library(unit, at))
    unit_warning(unit, at, "not portable: %s is an extension, which the vendor's tools may not build", what);
}

bool unit_in_library(const Unit *unit, Location at) {
  VEC_EACH (file, unit->files) {
    if (file->source == at.source) return file->in_library;
  }
  return false;
}
