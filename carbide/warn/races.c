// Warns of two threads that use one thing with no order between them: a word that one of them writes, an
// iterator, or one direction of a color, whose values would mix in its queue.
//
// The children of a `parallel` run beside one another. A background transfer and a `forever dispatch` are
// *parked*: they run beside everything after them. A handler runs to its end, so it meets only what is parked
// on a socket that it uses.
//
// Each thread's accesses (accesses.h) are compared with those that the threads before it made to the same
// thing. A pair is let off where a correct program could have it:
//
// - One thread uses a FIFO after its access, and the other uses one before its own. That may be a hand-over.
// - An `await` comes before either.
// - Each is behind a run-time test that the other is not behind, and the two may exclude each other.
#include "handlers/interface.h"
#include "warn/footprints.h"

// A new access is compared with only so many of the latest, which keeps the cost in proportion.
enum { MAX_COMPARED = 128 };

typedef struct OrderedAccess {
  ThreadAccess use;
  bool may_wait, may_signal, follows_await;
  bool is_parked;
} OrderedAccess;

typedef VEC(OrderedAccess) OrderedAccesses;

// What the earlier threads of one group did to a resource.
typedef struct History {
  size_t group;
  OrderedAccesses reads, others;
  const AccessThread *reported;
} History;

typedef struct RaceSearch {
  Tracker *tracker;
  const SourceNotes *notes;
  AccessLog log;
  History *histories; // by resource
  size_t group;
} RaceSearch;

// In a loop, an access comes both before and after the rest of the body.
static OrderedAccess ordered(const Access *access, const AccessThread *thread) {
  Moment first = access->moment, last = access->moment;
  for (const TrackedLoop *loop = access->loop; loop && loop->depth > thread->loop_depth; loop = loop->outer) {
    first = loop->begin;
    last = loop->end;
  }
  return (OrderedAccess){.use = {access, thread},
                         .may_wait = last.handovers > thread->begin.handovers,
                         .may_signal = thread->finish.handovers > first.handovers,
                         .follows_await = last.awaits > thread->begin.awaits};
}

static bool may_be_ordered(const OrderedAccess *a, const OrderedAccess *b) {
  return a->follows_await || b->follows_await || (a->may_signal && b->may_wait) ||
         (b->may_signal && a->may_wait);
}

static bool is_behind(const Access *access, const AccessGuard *guard) {
  return !guard || (access->moment.clock >= guard->begin && access->moment.clock < guard->end);
}

// A test of what the thread itself has received knows nothing of the other thread.
static const AccessGuard *guard_against(Tracker *tracker, ThreadAccess use, const Access *other) {
  const AccessGuard *guard = use.access->guard;
  while (guard && use.thread->begin.clock && guard->received > use.thread->begin.clock &&
         tracker_spend(tracker, 1))
    guard = guard->outer;
  return is_behind(other, guard) ? NULL : guard;
}

static bool may_exclude(Tracker *tracker, ThreadAccess a, ThreadAccess b) {
  const AccessGuard *first = guard_against(tracker, a, b.access),
                    *second = guard_against(tracker, b, a.access);
  if (!first || !second || first->condition == second->condition) return false;
  return first->outer != second->outer || !ranges_meet(first->range, second->range);
}

// A second dispatch may add named handlers to a socket. It takes over `wavelet`, and any name that both have.
static bool displaces(Tracker *tracker, const Access *armed, const Access *later) {
  if (armed->place.at.source == later->place.at.source && armed->place.at.offset == later->place.at.offset)
    return false;
  VEC_EACH (handler, armed->dispatch->handlers) {
    if (is_data_handler(handler->name)) return true;
    tracker_spend(tracker, later->dispatch->handlers.count);
    VEC_EACH (other, later->dispatch->handlers)
      if (string_equal(handler->name, other->name)) return true;
  }
  return false;
}

static bool clash_on_socket(Tracker *tracker, const OrderedAccess *earlier, const OrderedAccess *later) {
  const Access *a = earlier->use.access, *b = later->use.access;
  // A call arrives whole.
  if (a->kind == ACCESS_CALL && b->kind == ACCESS_CALL) return false;
  if (a->dispatch && b->dispatch && !displaces(tracker, a, b)) return false;
  if (earlier->is_parked)
    return !may_exclude(tracker, earlier->use, later->use) && !(a->kind == ACCESS_ARM && b->is_payload);
  return a->task == b->task && !may_be_ordered(earlier, later);
}

static bool clash(RaceSearch *search, const OrderedAccess *earlier, const OrderedAccess *later) {
  const Access *a = earlier->use.access, *b = later->use.access;
  if (a->socket) return clash_on_socket(search->tracker, earlier, later);
  if (a->task != b->task || (a->kind == ACCESS_DISCARD && b->kind == ACCESS_DISCARD) ||
      may_be_ordered(earlier, later) || may_exclude(search->tracker, earlier->use, later->use))
    return false;
  return !a->object || surely_overlap(search->tracker, earlier->use, later->use);
}

// ---- Messages

static const char *verb_of(const Access *access) {
  static const char *const verbs[] = {
      [ACCESS_READ] = "read",       [ACCESS_WRITE] = "write", [ACCESS_DISCARD] = "write",
      [ACCESS_ADVANCE] = "advance", [ACCESS_SEND] = "send",   [ACCESS_CALL] = "send",
      [ACCESS_RECEIVE] = "receive", [ACCESS_ARM] = "receive"};
  return verbs[access->kind];
}

static Diagnostic shared_socket(const RaceSearch *search, Location at, const OrderedAccess *earlier,
                                const Access *access) {
  int number = access->socket->color;
  const char *color = search->notes->bound_colors & 1U << number
                          ? arena_printf(search->tracker->arena, " (color %d)", number)
                          : "";
  const char *fix = !earlier->is_parked ? "put both in one thread"
                    : earlier->use.access->kind == ACCESS_ARM
                        ? "do this before the dispatch, or on another color"
                        : "do this before the endless transfer, or on another color";
  return diagnostic_warning(CODE_USED_BY_TWO_THREADS, at,
                            "'%s'%s is used by two threads, which both %s, so their values may mix; %s",
                            access->name, color, verb_of(access), fix);
}

static Diagnostic shared_variable(Location at, const Access *other, const Access *access) {
  return diagnostic_warning(
      CODE_DATA_RACE, at,
      "data race: this thread %ss '%s' while another %ss it, so the result depends on "
      "their timing; put both in one thread, give each its own, or order them with a FIFO",
      verb_of(access), access->name, verb_of(other));
}

static void report(RaceSearch *search, const OrderedAccess *earlier, ThreadAccess later) {
  Tracker *tracker = search->tracker;
  const Access *other = earlier->use.access, *access = later.access;
  TrackedPlace here = users_place(tracker, access->place), there = users_place(tracker, other->place);
  Diagnostic warning = access->socket ? shared_socket(search, here.at, earlier, access)
                                      : shared_variable(here.at, other, access);
  note_calls(&warning, here, later.thread->begin.clock);
  const char *who = other->kind == ACCESS_ARM ? "this dispatch stays armed, and"
                    : earlier->is_parked      ? "this transfer goes on in the background, and"
                                              : "the other thread";
  diagnostic_note(&warning, there.at, "%s %ss %s'%s' here", who, verb_of(other), other->socket ? "on " : "",
                  other->name);
  note_calls(&warning, there, earlier->is_parked ? 0 : earlier->use.thread->begin.clock);
  warning.subject = access->name;
  unit_say(tracker->unit, &warning);
}

// ---- Comparing threads

static History *history_of(RaceSearch *search, const Access *access) {
  History *history = &search->histories[access->resource];
  if (history->group != search->group) history->reads.count = history->others.count = 0;
  history->group = search->group;
  return history;
}

static void remember(RaceSearch *search, const AccessThread *thread, bool is_parked) {
  for (size_t i = thread->first; i < thread->end && tracker_spend(search->tracker, 1); i++) {
    OrderedAccess entry = ordered(&search->log.accesses.items[i], thread);
    entry.is_parked = is_parked;
    History *history = history_of(search, entry.use.access);
    OrderedAccesses *list = entry.use.access->kind == ACCESS_READ ? &history->reads : &history->others;
    VEC_PUSH(search->tracker->arena, *list, entry);
  }
}

static const OrderedAccess *first_clash(RaceSearch *search, OrderedAccesses list,
                                        const OrderedAccess *later) {
  for (size_t i = list.count > MAX_COMPARED ? list.count - MAX_COMPARED : 0;
       i < list.count && tracker_spend(search->tracker, 1); i++) {
    if (clash(search, &list.items[i], later)) return &list.items[i];
  }
  return NULL;
}

// A thread gets one warning for each resource.
static void compare(RaceSearch *search, const Access *access, const AccessThread *thread) {
  History *history = history_of(search, access);
  if (history->reported == thread || (!history->reads.count && !history->others.count)) return;
  OrderedAccess later = ordered(access, thread);
  const OrderedAccess *earlier = first_clash(search, history->others, &later);
  if (!earlier && access->kind != ACCESS_READ) earlier = first_clash(search, history->reads, &later);
  if (!earlier) return;
  history->reported = thread;
  report(search, earlier, later.use);
}

static void compare_arms(RaceSearch *search, AccessThreads arms) {
  search->group++;
  VEC_EACH (arm, arms) {
    for (size_t i = arm->first; i < arm->end && tracker_spend(search->tracker, 1); i++)
      compare(search, &search->log.accesses.items[i], arm);
    remember(search, arm, false);
  }
}

// The rest of the kernel is one thread, with the handlers that were armed before.
static void compare_parked(RaceSearch *search, const AccessThread *parked) {
  Tracker *tracker = search->tracker;
  AccessThread *rest = ARENA_NEW(tracker->arena, AccessThread);
  *rest = (AccessThread){.begin = parked->finish, .finish = tracker->now};
  rest->begin.clock = 0;
  search->group++;
  remember(search, parked, true);
  for (size_t i = 0; i < search->log.accesses.count && tracker_spend(tracker, 1); i++) {
    const Access *access = &search->log.accesses.items[i];
    bool is_standing = access->is_standing && access->task != search->log.accesses.items[parked->first].task;
    if (i >= parked->end || (i < parked->first && is_standing)) compare(search, access, rest);
  }
}

void warn_of_races(Unit *unit, const IrProgram *program, const SourceNotes *notes) {
  Arena arena = {0};
  Tracker tracker = tracker_start(unit, &arena, program, notes);
  int64_t steps = tracker.steps_left;
  RaceSearch search = {.tracker = &tracker, .notes = notes, .log = log_accesses(&tracker, program)};
  // A walk that was cut short may have missed what orders two accesses.
  if (tracker.steps_left > 0) {
    tracker.steps_left = steps;
    search.histories = ARENA_ARRAY(&arena, History, search.log.resources);
    VEC_EACH (parked, search.log.parked)
      if (parked->first < parked->end) compare_parked(&search, parked);
    VEC_EACH (arms, search.log.parallels) compare_arms(&search, *arms);
  }
  arena_free(&arena);
}
