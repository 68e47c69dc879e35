// What the rest of the engine asks of the stages in lockstep. planes.h says how they work.
#pragma once

#include "fast/parts.h"

// Puts a new stage in lockstep. A band has no Lockstep until then.
void lockstep_adopt(FastBand *fast, Stage *stage);
// Follows any change that the machine's rules make to such a stage.
void lockstep_follow(FastBand *fast, Stage *stage);

// The rest do nothing in a band that has none.

// Makes the cycles up to and including `last`.
void lockstep_run(FastBand *fast, Time last);
// The first cycle in which a stage may move if nothing new reaches it. From the band's limit on, it is NEVER
// exactly if none will.
Time lockstep_next(FastBand *fast);
// The time just after its last move.
Time lockstep_last_activity(const FastBand *fast);

// Has each core that has a docket do the data work that the planes have timed so far.
void lockstep_cut_dockets(FastBand *fast);
// Gives the machine back all of its state: rings, Stage.taken and Router.last_winner.
void lockstep_put_back(FastBand *fast);
// Starts again from the machine's state at time 0, after a restore or a move of the epoch by `by`.
void lockstep_start_again(FastBand *fast, Time by);
