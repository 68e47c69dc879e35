// Routing transports, once the layout is final.
#pragma once

#include "layout/region.h"

// The layout's corner is (0, 0). Fails if a transport has no routing.
Region route_transports(Paint *paint, Region layout);
