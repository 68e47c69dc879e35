// Keeps the trail, and merges the states of paths.
#include "warn/paths.h"

bool starts_anew(const WatchedLocal *local, const Round *round) {
  Location start = round->start.at, declared = local->variable->at;
  return round->depth < local->first_round ||
         (round->start.call == local->call && start.source == declared.source &&
          start.offset < declared.offset);
}

void paths_set(Paths *paths, WatchedLocal *local, LocalState state) {
  VEC_PUSH(paths->tracker->arena, paths->trail, (StateChange){local, local->state});
  local->state = state;
}

Meeting paths_fork(const Paths *paths) {
  return (Meeting){.fork = paths->trail.count};
}

static Arrivals *arrivals_of(Arena *arena, Meeting *meeting, WatchedLocal *local) {
  Arrivals *arrivals = table_get(&meeting->by_local, (const void *)&local, sizeof local);
  if (arrivals) return arrivals;
  arrivals = arena_copy(arena, &(Arrivals){.local = local}, sizeof *arrivals);
  table_put(arena, &meeting->by_local, (const void *)&local, sizeof local, arrivals);
  VEC_PUSH(arena, meeting->changed, arrivals);
  return arrivals;
}

void paths_arrive(Paths *paths, Meeting *meeting, Influences tests) {
  enum { STEPS_FOR_A_CHANGE = 4 };
  if (paths->is_dead) return;
  paths->is_dead = true;
  paths->stamps++;
  meeting->count++;
  meeting->tests |= tests;
  for (size_t i = meeting->fork; i < paths->trail.count && tracker_spend(paths->tracker, STEPS_FOR_A_CHANGE);
       i++) {
    WatchedLocal *local = paths->trail.items[i].local;
    if (local->stamp == paths->stamps) continue;
    local->stamp = paths->stamps;
    Arrivals *arrivals = arrivals_of(paths->tracker->arena, meeting, local);
    ++*(local->state.setness == LOCAL_SET ? &arrivals->set : &arrivals->maybe);
    arrivals->tests |= local->state.tests;
  }
}

void paths_back(Paths *paths, const Meeting *meeting) {
  while (paths->trail.count > meeting->fork) {
    StateChange change = paths->trail.items[--paths->trail.count];
    change.local->state = change.before;
  }
  paths->is_dead = false;
}

static LocalState maybe_set(const Paths *paths, Influences tests) {
  return (LocalState){.setness = LOCAL_MAYBE_SET, .tests = tests, .since = paths->tracker->now.clock};
}

static LocalState merged(const Paths *paths, const Meeting *meeting, const Arrivals *arrivals) {
  LocalState before = arrivals->local->state;
  bool some_left_it = arrivals->set + arrivals->maybe < meeting->count;
  // After `if (c) v <- 1;`, a second test of `c` may well catch the other cases.
  bool completes = arrivals->set && before.tests & meeting->tests & ~FROM_INPUT;
  if (arrivals->set == meeting->count || completes) return (LocalState){.setness = LOCAL_SET};
  // Only in a loop can a test such as `i == 0` be sure to hold in time. Elsewhere it may as well be an input.
  size_t rounds = paths->rounds.count;
  bool happens_once =
      meeting->is_branch && (!rounds || starts_anew(arrivals->local, &paths->rounds.items[rounds - 1]));
  Influences choice = meeting->tests | (happens_once ? FROM_INPUT : 0);
  Influences doubts = arrivals->tests | (some_left_it ? before.tests : 0), tests = doubts | choice;
  if (some_left_it && before.setness == LOCAL_UNSET) return maybe_set(paths, tests);
  // To leave it unset, inputs must choose a path that does not set it, and then leave it unset there.
  bool is_open = doubts & FROM_INPUT && (!arrivals->set || choice & FROM_INPUT);
  return maybe_set(paths, is_open ? tests : tests & ~FROM_INPUT);
}

void paths_meet(Paths *paths, const Meeting *meeting) {
  paths_back(paths, meeting);
  VEC_EACH (each, meeting->changed) paths_set(paths, (*each)->local, merged(paths, meeting, *each));
  paths->is_dead = !meeting->count;
}

void paths_join(Paths *paths, const Meeting *meeting) {
  paths_back(paths, meeting);
  VEC_EACH (each, meeting->changed) {
    const Arrivals *arrivals = *each;
    Influences tests = arrivals->maybe > 1 ? arrivals->tests & ~FROM_INPUT : arrivals->tests;
    paths_set(paths, arrivals->local,
              arrivals->set ? (LocalState){.setness = LOCAL_SET} : maybe_set(paths, tests));
  }
}

void paths_allow(Paths *paths, const Meeting *turns, Influences tests) {
  VEC_EACH (each, turns->changed) {
    LocalState state = (*each)->local->state;
    if (state.setness == LOCAL_SET) continue;
    Influences related = state.tests | (((*each)->tests | turns->tests) & ~FROM_INPUT) | tests;
    paths_set(paths, (*each)->local, maybe_set(paths, tests & FROM_INPUT ? related : related & ~FROM_INPUT));
  }
}
