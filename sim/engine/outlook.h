// When a stage can next move, as far as can be told without running anything.
#pragma once

#include "fabric/router.h"

// It moves at `known`, unless an unknown stamp lets it from `doubt` on.
typedef struct Outlook {
  Time known, doubt;
} Outlook;

// The position changed while a wavelet was part delivered, and what has taken it is not part of the new fan.
static inline bool stage_is_torn(const Stage *stage) {
  unsigned outputs = position_outputs(stage->position);
  return stage->taken && ((stage->taken & ~outputs) || stage->taken == outputs);
}

// Whether it has a fan, and nothing but whole data to move.
static inline bool stage_is_plain(const Stage *stage) {
  const Ring *input = stage->input, *flips = stage->flips;
  return input && !input->marked && stage->fan_count && !stage_is_torn(stage) &&
         !(flips && flips->marked && stage_flip_time(stage) != NEVER);
}

// Both look no further afield once the doubt is later than `wanted`. The first leaves flips out.
Outlook wavelet_outlook(Band *band, Stage *stage, Time wanted);
Outlook stage_outlook(Band *band, Stage *stage, Time wanted);
