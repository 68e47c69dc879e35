// The words and letters in which a listing writes a route.
#pragma once

#include "image/image.h"

// By Pop.
static const char *const pop_names[] = {"never", "adv", "always"};
