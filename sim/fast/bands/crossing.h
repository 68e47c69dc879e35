// Rings whose ends are in different bands. Each band keeps a copy, and in each a *crossing* stands in for the
// actor at the far end. It mails the wavelets or the freed slots that its own band has made, with their
// stamps, and applies those that come back. A stamp says all there is to know about time, so it does not
// matter when the mail is delivered.
#pragma once

#include "fast/parts.h"

// This band's copy of a router's port, of a wire, or of the channel from a core's output queue. Exactly one
// end of it is in the band. It is made if there is none yet.
Ring *crossing_ring(FastBand *fast, BufferName name);
// Takes it that both copies hold what this one holds now.
void crossing_agree(FastBand *fast, BufferName name);
// Puts what has happened to the crossing's ring into the outbox.
void crossing_run(FastBand *fast, Actor *actor);
void crossing_deliver(FastBand *fast, const uint32_t *words, size_t count);
