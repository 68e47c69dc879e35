// What a run has given the host: drained words, printed lines, and how far each port has got. The bands hold
// these for one window, and the *harvest* takes them once the window is known to be sound. A run that goes
// back gives some of them a second time, and the harvest passes those over.
#pragma once

#include "engine.h"

typedef struct Drain {
  VEC(uint16_t) waiting; // for the host, from `taken` on
  size_t taken;
  uint64_t seen; // its words since power-on, in the furthest run so far
} Drain;

// Zeroed, it has no ports. Among ranks, all have the same.
typedef struct Harvest {
  Arena arena;
  PortEnds ports;    // by number; `has_more` is the script's to know
  VEC(Drain) drains; // likewise, whatever the port's kind
  Text parcel;       // kept for its room
} Harvest;

void harvest_clear(Harvest *harvest);
void harvest_open_port(Harvest *harvest, PortEnd port);
// Adds to the words that wait in a drain.
void harvest_add_words(Harvest *harvest, uint32_t drain, const uint16_t *words, size_t count);

static inline size_t drain_waiting(const Drain *drain) {
  return drain->waiting.count - drain->taken;
}

// Every rank calls these, with the bands level. The first counts the words that the second would add to a
// drain. The last two give the observer the lines and the trace's events from that cycle on.
uint64_t harvest_fresh_words(const Harvest *harvest, const Engine *engine, uint32_t drain);
void harvest_ports(Harvest *harvest, const Engine *engine, Time now);
void harvest_lines(const Engine *engine, uint64_t from);
void harvest_trace(const Engine *engine, uint64_t from);
