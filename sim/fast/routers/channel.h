// Channels. Most routes lead from one core to one other, and never fork, switch or compete for a link. The
// buffers along such a *path* behave exactly as one ring whose capacity and delays are the sums of theirs. So
// we give the two cores that one ring, a *channel*, and the routers between them need no work at all.
//
// A channel that only ever gets single wavelets from one microthread starts *short*, with just a couple of
// its slots, which keeps it in one cache line. If one of those is free in time, the whole channel would have
// had room. So this is exact, as long as the channel is lengthened before it holds a send up.
#pragma once

#include "fast/parts.h"
#include "machine/fabric/buffer.h"

enum { SHORT_CAPACITY = 2 };

// One of a path's buffers, and the sums over those before it.
typedef struct PathStep {
  uint32_t tile, port, number; // as in its BufferName, whose packed fields are slow to write
  Port exit;                   // the output by which the path came here
  uint8_t color;               // which the wavelets have here
  BufferShape shape;
  uint32_t depths, latencies, credits;
} PathStep;

static inline BufferName path_buffer(const PathStep *step) {
  return (BufferName){step->tile, step->port, step->number};
}

// The output queue in which the path from a core starts.
PathStep path_start(const FastBand *fast, BufferName source);
// Goes on to the next buffer. False at the last, and if the path turns out to be no channel.
bool path_follow(const FastBand *fast, PathStep *step);
// Finds the input queue in which the path ends. False if it is no channel.
bool path_end(const FastBand *fast, BufferName source, PathStep *end);

// The ring for a core's sends of `color`, or NULL if its path is no channel.
Ring *channel_connect(FastBand *fast, uint32_t tile, uint8_t color);
// A channel with all of its slots, attached to its receiver if that is in the band.
Ring *channel_new(FastBand *fast, BufferName source, const PathStep *end);
// Gives a short channel all of its slots. Returns the ring that now serves both of its cores.
Ring *channel_lengthen(FastBand *fast, Ring *ring);
