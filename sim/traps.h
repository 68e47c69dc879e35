// How a debugger sees the cores: through *traps* while the machine runs, and at any pause.
//
// A trap calls the debugger just before a core runs a chosen instruction, or at each step of a chosen core.
// Only those steps lose the fast engine's shortcuts. That engine runs cores on several threads and out of
// step with one another, and may go back on what it did. So a trap's function must not act on what it sees.
// It *notes* it, and the notes that turn out true reach Observer.log as EVENT_TRAP, in order, after the
// window.
#pragma once

#include "outcome.h"

// One core at one moment. It lasts only as long as the trap's call, or until the machine next moves.
typedef struct Glimpse {
  struct Band *band;
  struct Core *core;
  int32_t now;
  uint16_t instruction; // in a trap: that of the step, or 0 if it starts a task
} Glimpse;

typedef struct Traps {
  // NULL, or by kernel: NULL, or whether the instruction at (address - kernel_code_address) / 2 has a trap.
  // Any probes before it then have one too.
  const bool *const *sites;
  VEC(uint32_t) followed; // tiles
  // `starts` says that the step runs the main thread's next instruction or probe.
  void (*before)(void *context, const Glimpse *glimpse, bool starts);
  void (*after)(void *context, const Glimpse *glimpse); // only on a followed tile
  void *context;
} Traps;

// The event has these two as its `index` and its `value`.
void glimpse_note(const Glimpse *glimpse, int32_t index, uint32_t value);

uint32_t glimpse_tile(const Glimpse *glimpse);
uint32_t glimpse_kernel(const Glimpse *glimpse);
uint16_t glimpse_register(const Glimpse *glimpse, unsigned number);
bool glimpse_predicate(const Glimpse *glimpse, unsigned number);
// Words of memory, or of the register window. One that does not exist is 0.
void glimpse_read(const Glimpse *glimpse, uint16_t address, size_t count, uint16_t *words);

typedef enum SpotKind {
  SPOT_NOWHERE,
  SPOT_BEFORE, // the instruction is the next that the main thread runs, after any probe
  SPOT_INSIDE, // a vector instruction or a `wait` is under way
} SpotKind;

// Where one of the core's threads is.
typedef struct Spot {
  SpotKind kind;
  uint16_t instruction;
  int32_t probe;   // the number of the next one, or NO_INDEX
  bool wakes_task; // a microthread, whose end starts the task that goes on with its thread
  bool is_awaited; // a microthread, whose end something waits for
} Spot;

// Of a microthread, or of MAIN_THREAD.
Spot glimpse_thread(const Glimpse *glimpse, int microthread);

typedef struct TaskState {
  uint16_t entry; // 0 if the ID is not bound
  bool is_running, is_activated, is_blocked;
  bool is_waiter;    // a thread waits between tasks for this one to start, in an `await` or a dispatch
  uint16_t arrivals; // that it still expects
} TaskState;

void glimpse_tasks(const Glimpse *glimpse, TaskState tasks[TASK_COUNT]);
