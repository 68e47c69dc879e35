// What a kernel's code does with its queues, for the hints that depend on it.
#pragma once

#include "report/ending.h"

// If the tile that sends to `receiver` on `color` moves values of another width than `receiver` takes, a hint
// that says so. Otherwise `usual`.
const char *widths_hint(const Ending *ending, uint32_t receiver, uint8_t color, const char *usual);
// The endless send that may hold a 16-bit value back in that output queue, or NO_PLACE.
Place holding_send(const Kernel *kernel, uint8_t queue);
// Whether no handler may start while the thread waits, as it is the main thread or has blocked them.
bool holds_handlers_back(const Ending *ending, const ThreadEnd *thread);
