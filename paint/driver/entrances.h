// What a host must know to call handlers by name.
#pragma once

#include "driver/fabric.h"

// The image's attachment `entrances`, after the handlers have been agreed. docs/handler-files.md shows it.
const char *entrances_text(Paint *paint, const Fabric *fabric);
