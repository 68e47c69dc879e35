// Alarms lie on a timing wheel. None is ever taken back, so each checks when it rings that it still holds.
// One that is too far off rings at the wheel's end, and is set again.
#pragma once

#include "fast/lockstep/planes.h"

static inline Time alarm_time(const Lockstep *lockstep, Time at) {
  return earlier(later(at, lockstep->clock), lockstep->clock + WHEEL_CYCLES - 1);
}

static inline void alarm_set(Lockstep *lockstep, AlarmKind kind, void *what, Time at) {
  unsigned bucket = (unsigned)alarm_time(lockstep, at) % WHEEL_CYCLES;
  lockstep->has_alarms[bucket / 64] |= (uint64_t)1 << bucket % 64;
  pile_add(&lockstep->sheaves, &lockstep->alarms[bucket][kind], what);
}

// Has the stage reviewed before that cycle's moves, or before the next cycle's if that has been made.
void lockstep_review(FastBand *fast, Stage *stage, Time at);

// The next two follow a move, or an alarm. Each sets the bit that stands for a ring, as it will be at the
// clock. If that is not set yet, it sees to an alarm.

// For an input of which the cell holds no wavelet.
static inline void watch_input(FastBand *fast, Place place, Ring *ring) {
  Lockstep *lockstep = fast->lockstep;
  bool has_come = false;
  if (ring->count == 0)
    fast_ring(ring)->awaited = 1;
  else if (__builtin_expect(!ring_first_is_plain(ring), 0))
    lockstep_review(fast, place_stage(fast, place), LONG_AGO);
  else if (ring->stamps[ring->head] > lockstep->clock)
    alarm_set(lockstep, ALARM_ARRIVAL, ring, ring->stamps[ring->head]);
  else
    has_come = true;
  if (has_come) place.cell->log[place.cell->tail++ % LOG_WORDS] = ring_bits(ring)[ring->head];
  PLACE_SET(place, held[0], has_come);
}

static inline void watch_output(Lockstep *lockstep, Place place, Port port, Ring *ring) {
  Time room = ring_room(ring);
  PLACE_SET(place, room[port], room <= lockstep->clock);
  if (room == NEVER)
    ring_await_room(ring);
  else if (room > lockstep->clock)
    alarm_set(lockstep, ALARM_ROOM, ring, room);
}

// The cycle of the first alarm, or NEVER.
Time alarms_next(const Lockstep *lockstep);
// Rings those of the cycle at the clock.
void alarms_ring(FastBand *fast);
// Whether `test` holds for the stage of any alarm.
bool alarms_any(FastBand *fast, bool (*test)(FastBand *fast, Stage *stage));
void alarms_clear(Lockstep *lockstep);
