// When a stage can next move, as far as can be told without running anything. That is its *outlook*. It has
// two times: one that is *known* from the stamps that are there, and one from which there is *doubt*, because
// a stamp that is not there yet could let it move. A rival may use their link freely before both.
#pragma once

#include "fast/parts.h"

// It moves at `known`, unless an unknown stamp lets it from `doubt` on.
typedef struct Outlook {
  Time known, doubt;
} Outlook;

// As stage_flip_time and stage_start_time, but no earlier than the stage's clock.
static inline Time next_flip(const Stage *stage) {
  return later(stage_flip_time(stage), fast_stage(stage)->actor.clock);
}
static inline Time next_start(const Stage *stage) {
  return later(stage_start_time(stage), fast_stage(stage)->actor.clock);
}

// The position changed while a wavelet was part delivered, and what has taken it is not among the new
// outputs.
static inline bool stage_is_torn(const Stage *stage) {
  unsigned outputs = position_outputs(stage->position);
  return stage->taken && ((stage->taken & ~outputs) || stage->taken == outputs);
}

// A stage is *plain* if it is wired, and has nothing but whole data to move.
static inline bool stage_is_plain(const Stage *stage) {
  const FastStage *own = fast_stage(stage);
  const Ring *input = stage->input;
  return input && !input->marked && own->is_wired && !stage_is_torn(stage) &&
         !(own->has_flips && stage_flip_time(stage) != NEVER);
}

// Those of a plain stage's outputs that have yet to take its first wavelet.
static inline unsigned outputs_left(const Stage *stage) {
  return position_outputs(stage->position) & ~stage->taken;
}

// Both look no further afield once the doubt is later than `wanted`. The first leaves flips out.
Outlook wavelet_outlook(FastBand *fast, Stage *stage, Time wanted);
Outlook stage_outlook(FastBand *fast, Stage *stage, Time wanted);
