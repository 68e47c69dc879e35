// Finds the first or the last *hit* in a stretch of the run: of a breakpoint, of a watch, or of a step's
// goal.
//
// The traps note every hit, on whatever thread runs the core. After each window the notes arrive in order,
// and the search picks its own among them. The machine has run past it by then, so the caller takes it back
// there.
#pragma once

#include "debugger.h"

typedef enum GoalKind {
  GOAL_NONE,        // only a cycle
  GOAL_BREAKPOINT,  // any, on any tile. The goals below have those of their own tile too.
  GOAL_INSTRUCTION, // the tile's next
  GOAL_STEP,        // the thread's next statement, in whatever it calls or forks too
  GOAL_NEXT,        // its next in the same function or a caller
  GOAL_CALLER,      // any instruction of the path's
} GoalKind;

typedef struct Goal {
  GoalKind kind;
  uint32_t tile;
  Path path;
  // If the thread is about to run an instruction: that one, and its point. It is not yet a step to come
  // there.
  int32_t instruction, point;
} Goal;

typedef struct Hit {
  bool is_found, is_write;
  Moment moment;                 // of a write: the cycle that makes it
  int number;                    // of its breakpoint, or 0 for the goal
  uint16_t address, instruction; // the word that a write has changed, and what wrote it
} Hit;

// Set the first four members.
typedef struct Search {
  Debugger *debugger;
  Goal *goal;
  bool is_backward;
  Moment bound; // only hits after it count, or going backward, before it

  Hit hit;
  bool is_paused;
  uint64_t cycle;           // of the last event,
  uint32_t prints;          // and the prints of that cycle so far
  struct TrapCall ***calls; // by kernel, and then by instruction
} Search;

// Runs from the present cycle up to `until` or to a hit. Going forward, it passes on the prints before the
// hit.
Stop search_run(Search *search, uint64_t until);

// For the simulation's log and its `tend`.
void search_hear(Search *search, const Event *event, const uint32_t *values);
bool search_goes_on(Search *search);
