// All that the host has done to a machine since it was opened or restored: the *script* of its run. A run is
// a pure function of where it began and of its script. So a run that goes back to a snapshot, or that is
// repeated for a trace, simply plays the script again, and needs nothing more from the host.
//
// The script has the open ports, each feed's wavelets with the cycle from which they are ready, and
// *actions*: the cycles at which the host did something to the paused machine. The words themselves lie in a
// spool.
#pragma once

#include "machine/fabric/ring.h"
#include "script/spool.h"

// Wavelets of one kind that were fed together, and are one piece of the spool.
typedef struct Batch {
  uint64_t first, count; // the feed's wavelets are numbered from power-on
  uint64_t ready;        // the cycle
  uint64_t at;           // in the spool, where each has two words
  Mark mark;
} Batch;

typedef struct Feed {
  VEC(Batch) batches;
  uint64_t queued;   // the number that the next wavelet will get
  bool had_more;     // it was not used up when the snapshot was taken, and has not been topped up since
  bool is_inherited; // its port came with a snapshot, and the host has not opened it since
} Feed;

typedef struct Action {
  uint64_t cycle;
  const char *variable; // that it wrote, or NULL if it only fed or let time pass
  uint32_t region;
  VEC(Piece) pieces; // of the variable's words
} Action;

typedef struct Script {
  Arena arena;
  Edge edge;
  VEC(Feed) feeds; // by port, whatever its kind
  Arena action_arena;
  VEC(Action) actions;
  uint64_t acted; // the cycle of the last action that has been released
  Spool spool;
} Script;

void script_init(Script *script, Diagnostics *diagnostics);
// It is then as new.
void script_clear(Script *script);

// A feed has given `wavelets` already.
const OpenPort *script_open_port(Script *script, HostPort port, uint64_t opened, uint64_t wavelets);
// A half-wavelet has two words here too.
void script_feed(Script *script, uint32_t feed, Mark mark, const uint16_t *words, size_t wavelets,
                 uint64_t ready);
// The batch that has the feed's wavelet of that number, or NULL if that has not been fed.
const Batch *script_batch(const Script *script, uint32_t feed, uint64_t wavelet);
// Reads that wavelet and up to `most` in all from its batch. Returns how many.
size_t script_read(Script *script, const Batch *batch, uint64_t wavelet, size_t most, uint32_t *bits);

// Its cycle is still to be set.
Action script_keep_variable(Script *script, uint32_t region, const char *name, const uint16_t *words,
                            size_t count);
void script_read_variable(Script *script, const Action *action, uint16_t *words);

// Fills each feed's ring with what is ready at `now`.
void script_lay_ready(Script *script, Bands bands, Time now);
// No run will go back to before the machine as these ports show it, so what they have given can go. So do
// the actions, which must all have been played.
void script_release(Script *script, const PortEnd *ports);
