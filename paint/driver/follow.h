// Following each send through the routes, over every switch position and color swap.
#pragma once

#include "driver/reach.h"

// Sets each variant's `reaches` and the fabric's `entrances`, and warns of paths that go wrong. The variants
// need their models.
void follow_routes(Paint *paint, Fabric *fabric);
// Follows the sends again, in silence, to other listeners than dispatches (`readers` in reach.h). Returns
// what each variant's sends reach on each color, by listener_of.
const Reach **follow_to_readers(Paint *paint, const Fabric *fabric, const Variant *const *readers);
