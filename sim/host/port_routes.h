// The routes that a kernel can write while it runs.
#pragma once

#include "image/kernel.h"

// A bit for each color. It errs toward too many.
uint32_t colors_routed_by(const Kernel *kernel);
