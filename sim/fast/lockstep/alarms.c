// What each kind of alarm does.
#include "fast/lockstep/alarms.h"

void lockstep_review(FastBand *fast, Stage *stage, Time at) {
  FastStage *own = fast_stage(stage);
  at = alarm_time(fast->lockstep, at);
  if (own->actor.due <= at) return;
  own->actor.due = at;
  alarm_set(fast->lockstep, ALARM_REVIEW, stage, at);
}

void lockstep_note_arrival(FastBand *fast, Ring *ring) {
  alarm_set(fast->lockstep, ALARM_ARRIVAL, ring, ring->stamps[ring->head]);
}

void lockstep_note_room(FastBand *fast, Ring *ring) {
  alarm_set(fast->lockstep, ALARM_ROOM, ring, ring->stamps[ring->tail]);
}

// The stage stays due during its review, which so ignores the changes that it makes itself.
static void ring_for_review(FastBand *fast, Stage *stage) {
  if (fast_stage(stage)->actor.due != fast->lockstep->clock) return;
  Time next = review_stage(fast, stage);
  fast_stage(stage)->actor.due = NEVER;
  if (next != NEVER) lockstep_review(fast, stage, next);
}

static inline void ring_for_arrival(FastBand *fast, Ring *ring) {
  Place place = consumer_place(ring);
  if (place.cell->input != ring) {
    lockstep_review(fast, place_stage(fast, place), LONG_AGO);
  } else if (!PLACE_HAS(place, held[0])) {
    watch_input(fast, place, ring);
    planes_wake(fast->lockstep, place.planes);
  }
}

static inline void ring_for_room(FastBand *fast, Ring *ring) {
  Place place = producer_place(ring);
  planes_wake(fast->lockstep, place.planes);
  if (place.cell->queue == ring) {
    if (!PLACE_HAS(place, queue_is_packed)) watch_output(fast->lockstep, place, PORT_C, ring);
    return;
  }
  Stage *stage = place_stage(fast, place);
  Port link = port_opposite((Port)ring->name.port);
  if (link < PORT_C && !stage->crossbar)
    review_output(fast, stage, link);
  else
    lockstep_review(fast, stage, LONG_AGO);
}

// What they need has mostly left the host's cache since they were set. Each round of fetching needs the one
// before.
static void fetch_for_rings(AlarmKind kind, void *const *rings, size_t count) {
  for (size_t i = 0; i < count; i++) {
    host_fetch(fast_ring(rings[i]));
    host_fetch(rings[i]);
    host_fetch((char *)rings[i] + POOL_LINE);
  }
  for (size_t i = 0; i < count; i++)
    host_fetch((kind == ALARM_ARRIVAL ? consumer_place : producer_place)(rings[i]).cell);
  for (size_t i = 0; kind == ALARM_ARRIVAL && i < count; i++) {
    const Cell *cell = consumer_place(rings[i]).cell;
    if (cell->log) host_fetch(&cell->log[cell->tail % LOG_WORDS]);
  }
}

static void ring_sheaf(FastBand *fast, AlarmKind kind, const Sheaf *sheaf) {
  void *const *items = sheaf->items, *const *end = items + sheaf->count;
  if (fast->lockstep->is_large && (kind == ALARM_ARRIVAL || kind == ALARM_ROOM))
    fetch_for_rings(kind, items, sheaf->count);
  for (; kind == ALARM_REVIEW && items < end; items++) ring_for_review(fast, *items);
  for (; kind == ALARM_ARRIVAL && items < end; items++) ring_for_arrival(fast, *items);
  for (; kind == ALARM_ROOM && items < end; items++) ring_for_room(fast, *items);
  for (; kind == ALARM_DOCKET && items < end; items++) docket_start(fast, *items);
}

// An alarm may set more for the same cycle.
void alarms_ring(FastBand *fast) {
  Lockstep *lockstep = fast->lockstep;
  unsigned bucket = (unsigned)lockstep->clock % WHEEL_CYCLES;
  uint64_t *word = &lockstep->has_alarms[bucket / 64], bit = (uint64_t)1 << bucket % 64;
  while (*word & bit) {
    *word &= ~bit;
    for (AlarmKind kind = ALARM_REVIEW; kind < ALARM_KINDS; kind++) {
      Sheaf *pile = lockstep->alarms[bucket][kind];
      for (lockstep->alarms[bucket][kind] = NULL; pile; pile_drop(&lockstep->sheaves, &pile))
        ring_sheaf(fast, kind, pile);
    }
  }
}

Time alarms_next(const Lockstep *lockstep) {
  for (Time at = lockstep->clock; at < lockstep->clock + WHEEL_CYCLES; at += 64 - at % 64) {
    uint64_t buckets = lockstep->has_alarms[at % WHEEL_CYCLES / 64] >> at % 64;
    if (buckets) return at + __builtin_ctzll(buckets);
  }
  return NEVER;
}

static Stage *stage_of_alarm(const FastBand *fast, AlarmKind kind, void *what) {
  if (kind == ALARM_REVIEW) return what;
  Place place = kind == ALARM_ARRIVAL ? consumer_place(what) : producer_place(what);
  return place_stage(fast, place);
}

bool alarms_any(FastBand *fast, bool (*test)(FastBand *fast, Stage *stage)) {
  const Lockstep *lockstep = fast->lockstep;
  for (Time at = alarms_next(lockstep); at < lockstep->clock + WHEEL_CYCLES; at++)
    for (AlarmKind kind = ALARM_REVIEW; kind <= ALARM_ROOM; kind++)
      for (const Sheaf *sheaf = lockstep->alarms[at % WHEEL_CYCLES][kind]; sheaf; sheaf = sheaf->next)
        for (size_t i = 0; i < sheaf->count; i++)
          if (test(fast, stage_of_alarm(fast, kind, sheaf->items[i]))) return true;
  return false;
}

void alarms_clear(Lockstep *lockstep) {
  for (size_t bucket = 0; bucket < WHEEL_CYCLES; bucket++)
    for (AlarmKind kind = ALARM_REVIEW; kind < ALARM_KINDS; kind++)
      while (lockstep->alarms[bucket][kind]) pile_drop(&lockstep->sheaves, &lockstep->alarms[bucket][kind]);
  memset(lockstep->has_alarms, 0, sizeof lockstep->has_alarms);
}
