// The signals that end a run: SIGINT, SIGTERM and SIGHUP. Each is called an *interrupt*. They belong to the
// whole process, so only `main` includes this.
#pragma once

#include <stdatomic.h>
#include <stdbool.h>

// From now on an interrupt only sets the flag that this returns, and a closed pipe is an error like any
// other. If `may_add_thread`, a call of this thread's that stays blocked after an interrupt fails with EINTR.
// No call does so for another reason, so none should be tried again.
const atomic_bool *catch_interrupts(bool may_add_thread);
