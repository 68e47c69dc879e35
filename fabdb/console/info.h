// The topics of `info`, and `why`. Each tells of the current tile.
#pragma once

#include "debugger.h"

typedef struct InfoTopic {
  const char *name, *help;
  void (*tell)(Debugger *debugger);
} InfoTopic;

// A row with no name ends it.
extern const InfoTopic INFO_TOPICS[];

void tell_why(Debugger *debugger);
