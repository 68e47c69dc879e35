// The warnings about routes. Tiles with the same story share one.
#pragma once

#include "driver/fabric.h"

typedef enum Mishap {
  MISHAP_NONE,
  MISHAP_NO_TAKER,
  MISHAP_NO_RECEIVER,
  MISHAP_OFF_FABRIC,
  MISHAP_RING
} Mishap;

// A route that a path takes, and where.
typedef struct Passage {
  const SiteRoute *route;
  Point tile;
} Passage;

typedef struct RouteReport {
  Paint *paint;
  const Fabric *fabric;
  Table stories, latest_stories; // by call; and by wiring
  size_t traced;
  VEC(struct Story *) in_order;
  uint8_t *counted[COLOR_COUNT]; // for each tile, a bit for each Mishap
} RouteReport;

// `by` led to the mishap, and `tile` is the one entered, or for MISHAP_OFF_FABRIC the last.
void route_report_end(RouteReport *report, Mishap mishap, Passage by, Point tile, Point sender);
void route_report_ring(RouteReport *report, const Passage *ring, size_t count, Point sender);
void route_report_print(RouteReport *report);
