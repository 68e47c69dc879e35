// Giving each socket its queues, and a color if Paint gave none.
#pragma once

#include "lower/context.h"

void assign_queues(Lower *lower);
