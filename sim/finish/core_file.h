// The core file: the image, with each exported variable as the run left it.
#pragma once

#include "team/team.h"

// `end` is the cycle at which the run stopped. Every rank calls it, and the first writes.
bool core_file_write(Team *team, uint64_t end, const char *path, const char *report,
                     Diagnostics *diagnostics);
