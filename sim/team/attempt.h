// One attempt at a run, from power-on. It ends early if the fast engine finds that it guessed wrong.
#pragma once

#include "finish/survey.h"
#include "simulation.h"
#include "team/team.h"

typedef struct Attempt {
  RunOptions options;
  Caution caution;
  // The results, which the first member writes.
  bool settled; // otherwise another attempt must follow, with `next_options` and `learnt`
  RunOptions next_options;
  Caution learnt;
  Stop stop;
  uint64_t cycles;
} Attempt;

// A member's work; `context` is the Attempt. If it is settled, the band has been surveyed.
void attempt_run(Member *member, void *context);
