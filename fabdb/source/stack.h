// A core's threads as the source has them, and each one's frames.
//
// A thread of the source is at any moment on the core, in a transfer on a microthread, or between two tasks.
// A PE has no stack. Each function has a fixed word for its return address, so a thread's frames are found by
// following those, and through the scopes for functions that were inlined. Nothing here allocates, since
// traps call it on the engine's threads.
#pragma once

#include "source/code.h"
#include "traps.h"

// One core, with its kernel.
typedef struct Sight {
  const Code *code;
  Glimpse glimpse;
} Sight;

// Which formulas hold for a frame. A fixed one always does.
typedef enum Trust {
  TRUST_ALL,
  TRUST_MEMORY,    // the thread is asleep, and others have had the registers since
  TRUST_CONSTANTS, // its task has gone on without it
  TRUST_FIXED,     // it stands at code that its guard skips
} Trust;

typedef enum ThreadKind { THREAD_ON_CORE, THREAD_ON_MICROTHREAD, THREAD_BETWEEN_TASKS } ThreadKind;

typedef struct Thread {
  ThreadKind kind;
  int number; // of its microthread, or of the task with which it goes on
  Spot spot;
  int32_t point; // or NO_INDEX
  Trust trust;
  bool is_background; // nothing waits for its end
  bool is_in_dispatch;
} Thread;

enum { MOST_THREADS = 1 + MICROTHREAD_COUNT + TASK_COUNT, MOST_FRAMES = 1024 };

typedef struct Threads {
  size_t count;
  Thread list[MOST_THREADS]; // in the order of their kinds
} Threads;

// False if no task is running.
bool thread_on_core(const Sight *sight, Thread *thread);
// The thread on the core, as seen at one of the points of its next instruction.
Thread thread_at_point(const Sight *sight, int32_t point);
void find_threads(const Sight *sight, Threads *threads);

typedef struct StackFrame {
  int32_t point, scope; // either may be NO_INDEX
  SourceLine at;
  uint16_t address; // of its instruction
  Trust trust;
  int depth;
} StackFrame;

// The innermost.
StackFrame thread_frame(const Sight *sight, const Thread *thread);
// For a core that has no thread. It sees only the top-level names.
#define NO_FRAME ((StackFrame){NO_INDEX, NO_INDEX, .trust = TRUST_FIXED})
// Moves to the caller. False if there is none.
bool frame_up(const Sight *sight, StackFrame *frame);
const char *frame_name(const Sight *sight, const StackFrame *frame);
// The value of an entry's formula. False if it is optimized out.
bool frame_value(const Sight *sight, const StackFrame *frame, int32_t entry, int words, uint32_t *value);

// What tells a thread's place among the calls from any other: its frames and its arms, the innermost first.
typedef struct Path {
  size_t count;
  uint64_t steps[MOST_FRAMES];
} Path;

void frame_path(const Sight *sight, StackFrame frame, Path *path);
// Whether `inner` is `outer`, or lies in something that `outer` has called or forked.
bool path_leads_to(const Path *outer, const Path *inner);
// Whether some thread, other than one in the background, comes from the same `main` or handler as the path.
bool path_is_alive(const Sight *sight, const Path *path);
