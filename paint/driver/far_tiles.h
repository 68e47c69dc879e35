// The warning that a tile waits for messages where no header can name it.
#pragma once

#include "driver/fabric.h"

// The variants need their colors.
void warn_of_far_tiles(Paint *paint, const Fabric *fabric);
