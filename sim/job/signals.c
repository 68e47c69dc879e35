// Catches the signals that end a run.
#include "job/signals.h"

#include <signal.h>
#include <stdbool.h>
#include <stddef.h>

atomic_bool interrupted, trace_stopped;

static void on_interrupt(int number) {
  (void)number;
  interrupted = true;
  trace_stopped = true;
}

// The handler stays, since `timeout` and `make` can each deliver one interrupt twice.
void catch_interrupts(void) {
  sigaction(SIGINT, &(struct sigaction){.sa_handler = on_interrupt, .sa_flags = SA_RESTART}, NULL);
}
