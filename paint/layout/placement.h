// Where the final layout lies. Its corner moves to (0, 0), but under `vendor` it stays where it was placed.
#pragma once

#include "layout/region.h"

// Sets `paint->placed_corner`. Fails if the layout must stay where no fabric can lie.
Region place_layout(Paint *paint, Region layout);
