#include "run/timeline.h"

#include "seconds.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double LEAST_SECONDS_APART = 0.15, QUICK_SECONDS_APART = 0.45,
                    LEAST_SECONDS_APART_ON_APPROACH = 0.005;
static const double RUN_OVER_BOOKMARK = 10, LEAST_RUN_OVER_BOOKMARK = 3;
// In cycles: a way that is short enough to go with traps, and one that is not worth dividing.
enum { SHORT_WAY = 1024, LAST_LEG = 64 };

// ---- Bookmarks

// The last one that is not after the cycle.
static size_t find_bookmark(const Timeline *timeline, uint64_t cycle) {
  size_t k = timeline->bookmarks.count - 1;
  while (k > 0 && timeline->bookmarks.items[k].cycle > cycle) k--;
  return k;
}

uint64_t timeline_bookmark_before(const Timeline *timeline, uint64_t cycle) {
  return timeline->bookmarks.items[find_bookmark(timeline, cycle - (cycle > 0))].cycle;
}

// The one whose loss leaves the smallest gap for its distance from the present, or 0 if none can go.
static size_t least_missed(const Timeline *timeline) {
  const Bookmark *marks = timeline->bookmarks.items;
  double now = (double)timeline_now(timeline), least = 0;
  size_t chosen = 0;
  for (size_t k = 1; k < timeline->bookmarks.count; k++) {
    double cycle = (double)marks[k].cycle,
           next = k + 1 < timeline->bookmarks.count ? (double)marks[k + 1].cycle : cycle;
    double missed =
        (next - (double)marks[k - 1].cycle) / (1 + (cycle > now ? 4 * (cycle - now) : now - cycle));
    if (marks[k].cycle == timeline->base || (chosen && missed >= least)) continue;
    chosen = k;
    least = missed;
  }
  return chosen;
}

static void keep_to_budget(Timeline *timeline) {
  enum { MOST_BOOKMARKS = 1024 };
  for (size_t k; (timeline->bytes > timeline->budget || timeline->bookmarks.count > MOST_BOOKMARKS) &&
                 (k = least_missed(timeline));) {
    Bookmark *gone = &timeline->bookmarks.items[k];
    timeline->bytes -= gone->length;
    timeline->is_too_large |= gone->length > timeline->budget;
    free(gone->bytes);
    memmove(gone, gone + 1, (--timeline->bookmarks.count - k) * sizeof *gone);
  }
}

static void lay_bookmark(Timeline *timeline) {
  size_t before = find_bookmark(timeline, timeline_now(timeline));
  if (timeline->is_too_large || timeline->bookmarks.items[before].cycle == timeline_now(timeline) ||
      simulation_stop(timeline->simulation) == STOP_FAULT)
    return;
  double started = seconds_now();
  Bookmark bookmark = simulation_bookmark(timeline->simulation);
  VEC_PUSH(&timeline->arena, timeline->bookmarks, bookmark);
  Bookmark *place = &timeline->bookmarks.items[before + 1];
  memmove(place + 1, place, (timeline->bookmarks.count - before - 2) * sizeof *place);
  *place = bookmark;
  timeline->bytes += bookmark.length;
  keep_to_budget(timeline);
  timeline->since = seconds_now();
  timeline->cost = timeline->since - started;
  timeline->work = 0;
}

// Passing a bookmark that is there already counts as laying one.
static void count_work(Timeline *timeline) {
  double now = seconds_now();
  uint64_t passed = timeline->bookmarks.items[find_bookmark(timeline, timeline_now(timeline))].cycle;
  timeline->work = (passed > timeline->counted ? 0 : timeline->work) + now - timeline->since;
  timeline->since = now;
  timeline->counted = timeline_now(timeline);
}

// Bookmarks may take more of the run's time where that is what keeps a step back under a second.
static double seconds_apart(const Timeline *timeline) {
  double thrifty = fmax(LEAST_SECONDS_APART, RUN_OVER_BOOKMARK * timeline->cost);
  bool can_be_quick = LEAST_RUN_OVER_BOOKMARK * timeline->cost < QUICK_SECONDS_APART;
  return can_be_quick ? fmin(thrifty, QUICK_SECONDS_APART) : thrifty;
}

void timeline_tend(Timeline *timeline) {
  count_work(timeline);
  if (timeline->work > seconds_apart(timeline)) lay_bookmark(timeline);
}

// ---- Moving

static void free_traps(TrapSet *set) {
  if (set) arena_free(&set->arena);
  free(set);
}

static void return_to(Timeline *timeline, size_t bookmark, TrapSet *set) {
  simulation_return(timeline->simulation, &timeline->bookmarks.items[bookmark], set ? &set->traps : NULL);
  if (set != timeline->armed) free_traps(timeline->armed);
  timeline->armed = set;
  timeline->base = timeline->counted = timeline_now(timeline);
  timeline->work = 0;
}

// One of the engine's windows may outlast several bookmarks, so the run is cut into strides that do not.
Stop timeline_run(Timeline *timeline, uint64_t until) {
  for (;;) {
    uint64_t now = timeline_now(timeline);
    double started = timeline->since = seconds_now();
    if (until <= now || until - now <= timeline->stride) return simulation_run(timeline->simulation, until);
    Stop stop = simulation_run(timeline->simulation, now + timeline->stride);
    if (stop != STOP_CYCLE_LIMIT) return stop;
    double share = (seconds_now() - started) / seconds_apart(timeline);
    if (share < 0.25 && timeline->stride < NO_CYCLE_LIMIT / 2) timeline->stride *= 2;
    if (share > 0.75 && timeline->stride > SHORT_WAY) timeline->stride /= 2;
  }
}

Stop timeline_go(Timeline *timeline, uint64_t cycle) {
  size_t bookmark = find_bookmark(timeline, cycle);
  uint64_t from = timeline->bookmarks.items[bookmark].cycle, now = timeline_now(timeline);
  if (now > cycle || now < from)
    return_to(timeline, bookmark, cycle - from <= SHORT_WAY ? timeline->armed : NULL);
  while (timeline_now(timeline) + LAST_LEG < cycle) {
    if (timeline_run(timeline, cycle - (cycle - timeline_now(timeline)) / 16) != STOP_CYCLE_LIMIT) break;
    if (timeline->work > LEAST_SECONDS_APART_ON_APPROACH && timeline->work > timeline->cost)
      lay_bookmark(timeline);
  }
  return timeline_run(timeline, cycle);
}

void timeline_arm(Timeline *timeline, TrapSet *set) {
  if (string_equal(set ? text_string(&set->identity) : "",
                   timeline->armed ? text_string(&timeline->armed->identity) : "")) {
    free_traps(set);
    return;
  }
  uint64_t now = timeline_now(timeline);
  if (timeline->work > timeline->cost ||
      now - timeline->bookmarks.items[find_bookmark(timeline, now)].cycle > SHORT_WAY)
    lay_bookmark(timeline);
  return_to(timeline, find_bookmark(timeline, now), set);
  timeline_run(timeline, now);
}

void timeline_start(Timeline *timeline) {
  timeline->base = timeline->counted = timeline_now(timeline);
  timeline->stride = SHORT_WAY;
  VEC_PUSH(&timeline->arena, timeline->bookmarks, (Bookmark){.cycle = timeline->base});
}

void timeline_close(Timeline *timeline) {
  simulation_close(timeline->simulation);
  free_traps(timeline->armed);
  VEC_EACH (bookmark, timeline->bookmarks) free(bookmark->bytes);
  arena_free(&timeline->arena);
}
