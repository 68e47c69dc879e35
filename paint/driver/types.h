// The warning for a path whose two ends disagree on what it carries.
#pragma once

#include "driver/fabric.h"

void warn_of_disagreeing_types(Paint *paint, const Fabric *fabric);
