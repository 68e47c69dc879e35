// The words and letters in which a listing writes a route.
#pragma once

// By Port. A position is its input, `>`, and its outputs: "L>RC".
static const char port_letters[] = "LRUDC";
// By Pop.
static const char *const pop_names[] = {"never", "adv", "always"};
