// Reads the outcome of a run from the state in which it left the bands.
#pragma once

#include "band.h"
#include "base/text.h"

// The cycle after the band's last step or move, those that wavelets in its channels have yet to make
// included.
Time survey_last_cycle(Band *band);
// Fills in the band's outcome and completes its profile, for a run that ends at `end`.
void survey_band(Band *band, Time end);

// Appends a band's outcome and profile as bytes, which can travel to another process.
void findings_pack(const Band *band, Text *text);
// Adds one band's findings to the whole, and returns what follows them. `profile` may be NULL.
const char *findings_add(const char *next, const Layout *layout, size_t band, Arena *arena, Outcome *outcome,
                         Profile *profile);
// Puts the whole in order, once every band's are in.
void findings_sort(const Layout *layout, Arena *arena, Outcome *outcome, Profile *profile);
