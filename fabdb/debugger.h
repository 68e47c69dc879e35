// fabdb's state: one run of an image, where that stands, what the user has chosen to look at, and the
// breakpoints. The console and the adapter for editors are two faces of it.
//
//   source/   reads a core as its source: threads, frames, expressions
//   run/      moves the machine: to a cycle, or to the next or the last hit of a breakpoint
//   console/  gdb's commands
//   dap/      the Debug Adapter Protocol
#pragma once

#include "job/job.h"
#include "run/breakpoints.h"
#include "run/timeline.h"

// A place in the order of a run's events. The machine itself only ever stands between two cycles. But several
// tiles may hit a breakpoint in the cycle to come, and one instruction may have several points, and the
// debugger goes through those one by one.
typedef struct Moment {
  uint64_t cycle;
  int64_t tile;    // or NO_INDEX, before all of them
  int32_t point;   // where that tile's thread is shown, or NO_INDEX
  uint32_t prints; // how many of the cycle's come before it
} Moment;

typedef struct Debugger {
  Job job;
  FILE *out; // for the program's prints, and all that is said of it
  const int32_t *patches;
  Code *codes; // by kernel
  Table sources;
  Timeline timeline;
  uint64_t last_cycle; // that it may go to
  bool has_drained;    // the drains' files are written

  Breakpoints breakpoints;
  struct Search *search; // the one in progress, or NULL
  // NULL, or asked between windows whether a search should pause.
  bool (*wants_pause)(void *context);
  void *pause_context;
  void (*log_print)(void *journal, const Event *event, const uint32_t *values);

  Moment moment;
  uint32_t tile;
  size_t thread; // among the tile's
  int depth;     // of the frame

  Arena scratch;       // for one command or request
  const char *problem; // why that has failed
} Debugger;

// The terms of fabdb. `dap` may stand in place of the image.
const ToolSpec *fabdb_spec(void);

// Start from a Debugger with `out`, and the job's terms and diagnostics. Returns an exit status.
int debugger_open(Debugger *debugger);
// False if a port's file has failed.
bool debugger_close(Debugger *debugger);
// Sets `problem`, and returns false.
bool debugger_fail(Debugger *debugger, const char *format, ...) PRINTF_LIKE(2);

// NULL for a tile with no core.
const Code *debugger_code(const Debugger *debugger, uint32_t tile);
// The tile must have a core.
Sight debugger_sight(Debugger *debugger, uint32_t tile);
void debugger_threads(const Debugger *debugger, const Sight *sight, Threads *threads);
// The frame at a depth of one of the tile's threads. False, with NO_FRAME, if there is none.
bool debugger_frame(const Debugger *debugger, const Sight *sight, size_t thread, int depth,
                    StackFrame *frame);
// For expressions in the current frame. The sight is the current tile's, and must outlast it.
Evaluation debugger_evaluation(const Debugger *debugger, const Sight *sight);
// Makes it the current one, with its first thread.
void debugger_choose_tile(Debugger *debugger, uint32_t tile);
// The machine as a run that ended now would leave it. It lives in `scratch`.
const Outcome *debugger_outcome(Debugger *debugger);
// A file as the image carries it, or else as it is on the disk. NULL if neither has it.
const Source *debugger_source(Debugger *debugger, const char *path);
// Where a file that the image names lies on the disk, or NULL.
const char *debugger_find_file(Debugger *debugger, const char *path);
