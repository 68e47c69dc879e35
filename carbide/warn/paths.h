// Which locals are set, on the path that a walk is taking and where several paths meet.
//
// A path's changes are kept on a trail, so trying one branch and then the other costs only what they change.
#pragma once

#include "warn/tracker.h"

// What a value depends on. Each variable has one of these bits, by a hash, so two values with no bit in
// common are unrelated.
typedef uint64_t Influences;
// Some input decides the value, so it may be anything.
static const Influences FROM_INPUT = 1;

typedef enum Setness { LOCAL_UNSET, LOCAL_MAYBE_SET, LOCAL_SET } Setness;

typedef struct LocalState {
  Setness setness;
  Influences tests;      // if it may be set: what decides that,
  size_t since;          // and the clock at which the paths met
  bool only_by_handlers; // of a `forever dispatch`
} LocalState;

// A loop, a `parallel` or a handler. Within one, the walk's order is not the run's.
typedef struct Round {
  TrackedPlace start;
  size_t depth, begin; // how many are open around it; its clock
  bool is_lasting;     // it may run at any later time
} Round;

// One call's instance of a local that starts unset.
typedef struct WatchedLocal {
  const LocalVariable *variable;
  LocalState state;
  const TrackedCall *call;
  size_t first_round;  // how many rounds were open at the call
  size_t last_setting; // the clock of the latest write that may have been the first
  TrackedPlace setter;
  size_t awaits; // how many the walk had passed at the call
  size_t stamp;
} WatchedLocal;

typedef struct StateChange {
  WatchedLocal *local;
  LocalState before;
} StateChange;

typedef struct Paths {
  Tracker *tracker;
  VEC(StateChange) trail;
  VEC(Round) rounds;
  bool is_dead; // no run gets here
  size_t stamps;
} Paths;

typedef struct Arrivals {
  WatchedLocal *local;
  size_t set, maybe; // how many paths changed it to each
  Influences tests;
} Arrivals;

// A place where paths meet that parted at one point of the trail.
typedef struct Meeting {
  size_t fork, count;
  Influences tests; // those that choose among the paths
  bool is_branch;   // they are the two of an `if`
  Table by_local;
  VEC(Arrivals *) changed;
} Meeting;

// Whether the local is declared inside the round, so that each turn has it unset again.
bool starts_anew(const WatchedLocal *local, const Round *round);
void paths_set(Paths *paths, WatchedLocal *local, LocalState state);
Meeting paths_fork(const Paths *paths);
// The path goes to the meeting. The walk can then only go back.
void paths_arrive(Paths *paths, Meeting *meeting, Influences tests);
// Goes back to the fork, to try another path.
void paths_back(Paths *paths, const Meeting *meeting);
// Goes on from the meeting, with what holds whichever path was taken.
void paths_meet(Paths *paths, const Meeting *meeting);
// The same for threads, all of whose paths were taken.
void paths_join(Paths *paths, const Meeting *meeting);
// What those paths set may be set now. They are a loop's earlier turns.
void paths_allow(Paths *paths, const Meeting *turns, Influences tests);
