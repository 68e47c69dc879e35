// Passing on what `carbide` and `asm` said.
#pragma once

#include "driver/jobs.h"

// Shows each message that no other variant has given. A job that failed always leaves an error.
void relay_messages(Paint *paint, const ToolJob *job);
