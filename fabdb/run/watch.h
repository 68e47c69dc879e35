// What a watch is on. Its tile is followed step by step, and the subject is looked at before and after each.
// Nothing is carried from one step to the next, since the engine may go back, and a search may start
// anywhere.
#pragma once

#include "source/expression.h"

typedef struct Watched {
  Expression subject;
  int32_t scope; // in which its names were found
  // A subject that is a place stays that place, even if an index in it changes later.
  Value place;
  uint16_t first; // its words lie among so many from here
  size_t span;
  bool *is_own;     // by word of the span
  int32_t function; // whose frame has it, if other functions use those words at other times; or NO_INDEX
  // Any other subject is evaluated anew, in a frame that has this entry in scope, or NO_INDEX for any.
  int32_t local;

  // From before the step.
  uint16_t *words, *words_after;
  Value value;
  bool was_in_frame;
} Watched;

// NULL after setting `*problem`.
Watched *watched_new(Arena *arena, const Sight *sight, const StackFrame *frame, const char *subject,
                     const char **problem);
void watched_before(Watched *watched, const Sight *sight);
// Whether the step has changed it. `*address` is then set to the first word that has changed, if it is a
// place.
bool watched_after(Watched *watched, const Sight *sight, uint16_t *address);
// The part of it that has that address, or its whole value. `*name` is set to what the source calls that.
Value watched_value(Arena *arena, const Watched *watched, const Sight *sight, uint16_t address,
                    const char **name);
// The frame in which a condition of the watch is evaluated.
StackFrame watched_frame(const Watched *watched, const Sight *sight);
