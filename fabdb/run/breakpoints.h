// Breakpoints and watches: what the user has asked for, and where in the kernels that is.
#pragma once

#include "run/watch.h"

typedef struct Debugger Debugger;

typedef struct Site {
  uint32_t kernel;
  int32_t point;
} Site;

typedef struct Breakpoint {
  Arena arena;
  int number;
  const char *origin; // for the adapter: the request that may replace it, or NULL
  bool is_temporary, is_disabled;
  unsigned hits;
  int64_t tile;         // or NO_INDEX for every one
  Expression condition; // its tree may be NULL
  // A breakpoint has sites, and the place of the first. A watch has its subject.
  VEC(Site) sites;
  const char *file;
  uint32_t line;
  Watched *watched;
} Breakpoint;

typedef struct Breakpoints {
  Arena arena;
  VEC(Breakpoint *) list; // by number
  int last_number;
} Breakpoints;

// What is asked for: a line, or else the name of a handler or a function.
typedef struct BreakRequest {
  const char *file, *name;
  uint32_t line;
  int64_t tile;
  const char *condition; // or NULL
} BreakRequest;

// These give NULL, or false, after debugger_fail.
Breakpoint *breakpoint_add(Debugger *debugger, BreakRequest request);
// On the current tile, with the names of a frame.
Breakpoint *watch_add(Debugger *debugger, const StackFrame *frame, const char *subject,
                      const char *condition);
// NULL takes the condition away.
bool breakpoint_set_condition(Debugger *debugger, Breakpoint *breakpoint, const char *condition);

// NULL if there is none.
Breakpoint *breakpoint_numbered(const Breakpoints *breakpoints, int64_t number);
void breakpoint_delete(Breakpoints *breakpoints, Breakpoint *breakpoint);
void breakpoints_free(Breakpoints *breakpoints);

// Gives the request the file and the line of its name. False after debugger_fail.
bool find_named_line(Debugger *debugger, BreakRequest *request);
// The image's name for a file that the user names by its path, or by the end of that. NULL after
// debugger_fail.
const char *find_source_file(Debugger *debugger, const char *given);
