// The words and letters in which a listing writes a route.
#pragma once

#include "image/image.h"

// What the positions past a route's last hold, unless its text says otherwise: no input and no outputs.
enum { UNUSED_POSITION = PORT_NONE << 5 };

// By Port. A position is its input, `>`, and its outputs: "L>RC".
static const char port_letters[] = "LRUDC";
// By Pop.
static const char *const pop_names[] = {"never", "adv", "always"};
