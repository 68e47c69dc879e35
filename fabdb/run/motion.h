// Moves the whole fabric for a command, forward or backward, and says why it stopped.
#pragma once

#include "run/search.h"

typedef struct Motion {
  Goal goal;
  bool is_backward;
  uint64_t cycle; // for GOAL_NONE
} Motion;

typedef enum HaltKind {
  HALT_GOAL,
  HALT_BREAKPOINT,
  HALT_WATCH,
  HALT_FAULT,
  HALT_DEADLOCK, // nothing more can happen, and some PE is stuck
  HALT_END,
  HALT_LIMIT, // of `cycles=`
  HALT_START,
  HALT_PAUSE,  // the same Motion can then go on
  HALT_FAILED, // a port's file, whose error has been said
} HaltKind;

// Its texts live in the debugger's scratch.
typedef struct Halt {
  HaltKind kind;
  int number;          // of the breakpoint or the watch
  const char *summary; // for a fault or a deadlock, in one line
  const char *text;    // whole lines: what a watch has seen, or the run's report; or ""
} Halt;

// Plans a motion from the current thread and frame. False after debugger_fail.
bool motion_plan(Debugger *debugger, Motion *motion, GoalKind kind, bool is_backward);
// It also chooses the tile and the thread at which it has stopped.
Halt motion_make(Debugger *debugger, Motion *motion);
