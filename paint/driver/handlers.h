// Making senders and receivers agree on each handler's task ID and encoding.
#pragma once

#include "driver/fabric.h"

// Gives each variant its model. Variants with the same handlers are settled as one.
void handlers_find_models(Paint *paint, const Fabric *fabric);
// After the routes have been followed. False after an error.
bool handlers_agree(Paint *paint, const Fabric *fabric);
// What was agreed for one of a model's handlers.
Signature handler_agreed(Signature *handler);
// The file that `carbide rpco=` reads.
const char *handlers_file_text(Paint *paint, const Fabric *fabric, const Variant *variant);
