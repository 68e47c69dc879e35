// A *cycle* counts from power-on, in 64 bits. A *time* is the short form that the machine's state holds: the
// cycles since its band's *epoch*, which moves on long before a time could wrap.
#pragma once

#include <stdint.h>

typedef int32_t Time;

// LONG_AGO stands for any time so far back that it can no longer hold anything up.
enum { NEVER = INT32_MAX, LONG_AGO = -(1 << 30) };

static inline Time later(Time a, Time b) {
  return a > b ? a : b;
}
static inline Time earlier(Time a, Time b) {
  return a < b ? a : b;
}

// The same moment, once the epoch has moved on by `by`.
static inline Time time_rebased(Time time, Time by) {
  return time == NEVER ? NEVER : later(time, LONG_AGO + by) - by;
}
