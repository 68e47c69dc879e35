// Takes a simulation to any cycle, earlier or later.
//
// A run is deterministic, so to go back is to return to a bookmark and run again from there. Bookmarks are
// laid by the clock, often enough that this is quick, and seldom enough that they cost a run a small part of
// its time. On the way to a cycle they are laid ever closer, since the next step back is likely to be short.
// When they outgrow their memory, those far from the present cycle go first.
#pragma once

#include "simulation.h"

// A Traps, with the memory that it points to.
typedef struct TrapSet {
  Arena arena;
  Traps traps;
  Text identity; // two sets with the same one are alike
} TrapSet;

// Set the first two members, and call timeline_start.
typedef struct Timeline {
  Simulation *simulation;
  size_t budget; // in bytes

  Arena arena;
  VEC(Bookmark) bookmarks; // ascending; the first is where the run began
  size_t bytes;
  uint64_t base;     // the cycle of the bookmark that the simulation last returned to, which must stay
  TrapSet *armed;    // or NULL
  double cost;       // of a bookmark, in seconds
  double work;       // the time that the run has taken since it passed one
  double since;      // when `work` was last brought up to date
  uint64_t counted;  // and the cycle then
  uint64_t stride;   // the most cycles that it runs at once
  bool is_too_large; // not one bookmark fits the budget
} Timeline;

// The machine stands where the run began.
void timeline_start(Timeline *timeline);
// It closes the simulation too.
void timeline_close(Timeline *timeline);

static inline uint64_t timeline_now(const Timeline *timeline) {
  return simulation_cycle(timeline->simulation);
}

static inline uint64_t timeline_first(const Timeline *timeline) {
  return timeline->bookmarks.items[0].cycle;
}

// The last cycle before this one that has a bookmark, or else the first of the run.
uint64_t timeline_bookmark_before(const Timeline *timeline, uint64_t cycle);
// Sets the traps for the runs to come. The timeline takes the set, which is from malloc, or is NULL for none.
void timeline_arm(Timeline *timeline, TrapSet *set);
// Runs on from the present cycle.
Stop timeline_run(Timeline *timeline, uint64_t until);
// For RunOptions.tend, which lays a bookmark if one is due.
void timeline_tend(Timeline *timeline);
// Goes to a cycle that the run has reached before. It may take the traps away, to get there faster.
Stop timeline_go(Timeline *timeline, uint64_t cycle);
