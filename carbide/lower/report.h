// Lowering's messages, which show the calls that led to them, and its limits on size and depth.
#pragma once

#include "lower/context.h"

// These show the calls that led here. An error returns ERROR_VALUE.
Lowered lower_error(Lower *lower, DiagnosticCode code, Location at, const char *format, ...) PRINTF_LIKE(4);
// For a mistake that could share its code and its caret with another, perhaps in another copy of the
// function. The `subject` keeps it from being dropped as a repeat (front/unit.h).
Lowered lower_error_about(Lower *lower, DiagnosticCode code, const char *subject, Location at,
                          const char *format, ...) PRINTF_LIKE(5);
void lower_warning(Lower *lower, DiagnosticCode code, Location at, const char *format, ...) PRINTF_LIKE(4);
// For one that has notes of its own. It frees the diagnostic.
void lower_say(Lower *lower, Diagnostic *diagnostic);
// `at`, or inside the library, the user's call that led there.
Location user_location(const Lower *lower, Location at);
// Brackets the lowering of a node. False once the program has proved too large or too deep.
bool descend(Lower *lower, Location at);
void ascend(Lower *lower);
