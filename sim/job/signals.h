// The signals that end a run.
#pragma once

#include <stdatomic.h>

// A signal handler can reach nothing but static data. A trace also stops itself, so it has its own flag.
extern atomic_bool interrupted, trace_stopped;

void catch_interrupts(void);
