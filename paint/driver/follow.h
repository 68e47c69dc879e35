// Following each send through the routes, over every switch position and color swap.
#pragma once

#include "driver/fabric.h"

// Sets each variant's `reaches` and the fabric's `entrances`, and warns of paths that go wrong. The variants
// need their models.
void follow_routes(Paint *paint, Fabric *fabric);
