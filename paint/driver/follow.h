// Following each send through the routes, over every switch position and color swap.
#pragma once

#include "driver/fabric.h"

// Sets each variant's `reaches`, and warns of paths that go wrong. The variants need their models.
void follow_routes(Paint *paint, const Fabric *fabric);
