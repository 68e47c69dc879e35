// Routing transports, once the layout is final.
#pragma once

#include "layout/region.h"

// Fails if a transport has no routing.
Region route_transports(Paint *paint, Region layout);
