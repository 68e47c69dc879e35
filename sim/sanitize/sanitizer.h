// `simfabric sanitize`: finds the mistakes that only a run can see. shadow.h says how.
#pragma once

#include "machine/core/core.h"

// Makes the sanitizer the band's witness. It lives in the band's arena, and knows nothing of earlier cycles.
void sanitizer_attach(Band *band);
// Takes the place of core_step.
void sanitizer_step(Band *band, Core *core, int thread, Time now);
