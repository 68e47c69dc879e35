// The warning about a socket that has no route on its own tile.
#pragma once

#include "driver/fabric.h"

void warn_of_unrouted_sockets(Paint *paint, const Fabric *fabric);
