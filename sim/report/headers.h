// What the report says of header-routed messages.
#pragma once

#include "report/stories.h"

// `a message for (3, 1)`
const char *transit_text(Arena *arena, const Transit *transit);
// The words and the hint for EVENT_BAD_HEADER.
const char *bad_header_text(const Ending *ending, const Event *event);
const char *bad_header_hint(const Event *event);
// Adds an orphan for each message that its sender left unfinished.
void report_unfinished(Report *report);
