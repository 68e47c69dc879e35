// The warning that a layout does not lie where the vendor's tools would leave it.
#pragma once

#include "driver/fabric.h"

// The variants need their kernels.
void warn_if_move_matters(Paint *paint, const Fabric *fabric);
