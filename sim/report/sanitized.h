// The words for what `sanitize` has found.
#pragma once

#include "report/stories.h"

const char *finding_text(const Ending *ending, const Event *event);
Place finding_place(const Ending *ending, const Event *event);
// `plot` has the finding's kind and place already.
Story finding_story(const Ending *ending, const Event *event, uint64_t plot);
// Adds the other lines that have a part in it.
void finding_remarks(const Report *report, Message *message, const Event *event);
