// Which feed the wavelets that a run left behind came from.
#pragma once

#include "report/ending.h"

typedef struct Origin {
  const PortEnd *feed; // NULL if no feed reaches them
  bool is_doubtful;    // a route between them has changed, so they might have come by another path
} Origin;

typedef struct Origins {
  const Outcome *outcome;
  Origin *of_backlogs, *of_ports;
} Origins;

Origins origins_find(const Ending *ending);

static inline Origin backlog_origin(const Origins *origins, const Backlog *backlog) {
  return origins->of_backlogs[backlog - origins->outcome->backlogs.items];
}

// A feed or a drain has none.
static inline Origin wire_origin(const Origins *origins, const PortEnd *wire) {
  return origins->of_ports[wire - origins->outcome->ports.items];
}
