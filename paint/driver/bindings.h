// Checking a `code` call's map against what its kernel declares.
#pragma once

#include "driver/fabric.h"

void bindings_check(Paint *paint, const Variant *variant);
// Gives a listing's queues and sockets the colors that the map binds, and warns if it was compiled for other
// values.
void bindings_apply_to_listing(Paint *paint, Variant *variant);
