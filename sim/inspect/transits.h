// Lists the messages that are in a router, for the report.
#pragma once

#include "inspect/findings.h"

void transits_find(Findings *findings, const Stage *stage);
