// A message from lowering ends with the calls that led to it, since a function may be wrong for only some
// of its arguments. This file also counts the walk's steps and depth, so that no source makes it run for
// ever or overflow the stack.
#include "lower/report.h"

#include "lower/values/value.h"

enum { MAX_STEPS = 2000000, MAX_DEPTH = 50000, MAX_CALLS_SHOWN = 16 };

void lower_say(Lower *lower, Diagnostic *diagnostic) {
  if (lower->context.tentative || lower->stopped) {
    diagnostic_free(diagnostic);
    return;
  }
  int shown = 0;
  for (const LowerFrame *frame = lower->context.frame; frame;
       frame = frame->outer ? frame->outer : frame->caller) {
    if (frame->caller && (shown++ < MAX_CALLS_SHOWN || !frame->caller->caller))
      diagnostic_note(diagnostic, frame->call, "in this call of '%s'", frame->function->name);
  }
  unit_say(lower->unit, diagnostic);
}

static void report(Lower *lower, Severity severity, DiagnosticCode code, const char *subject, Location at,
                   const char *format, va_list arguments) {
  Diagnostic diagnostic = diagnostic_vnew(severity, code, at, format, arguments);
  diagnostic.subject = subject;
  lower_say(lower, &diagnostic);
}

Lowered lower_error(Lower *lower, DiagnosticCode code, Location at, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  report(lower, SEVERITY_ERROR, code, NULL, at, format, arguments);
  va_end(arguments);
  return ERROR_VALUE;
}

Lowered lower_error_about(Lower *lower, DiagnosticCode code, const char *subject, Location at,
                          const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  report(lower, SEVERITY_ERROR, code, subject, at, format, arguments);
  va_end(arguments);
  return ERROR_VALUE;
}

void lower_warning(Lower *lower, DiagnosticCode code, Location at, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  report(lower, SEVERITY_WARNING, code, NULL, at, format, arguments);
  va_end(arguments);
}

Location user_location(const Lower *lower, Location at) {
  return lower->context.inherited.site.source ? lower->context.inherited.site : at;
}

bool descend(Lower *lower, Location at) {
  if (lower->stopped || diag_gave_up(lower->unit->diagnostics)) return false;
  if (++lower->steps <= MAX_STEPS && lower->depth < MAX_DEPTH) {
    lower->depth++;
    return true;
  }
  if (lower->steps > MAX_STEPS)
    unit_error(lower->unit, CODE_TOO_MANY_STEPS, at,
               "too many steps: with its functions specialized, the kernel has more than %d parts",
               MAX_STEPS);
  else
    unit_error(lower->unit, CODE_OVER_LIMIT, at,
               "nested too deeply: more than %d levels of calls, statements and operators", MAX_DEPTH);
  lower->stopped = true;
  return false;
}

void ascend(Lower *lower) {
  lower->depth--;
}
