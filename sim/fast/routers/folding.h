// Between a channel and the buffers that it stands for.
#pragma once

#include "fast/routers/channel.h"

// The time just after the last move that the wavelets now in the channel will make.
Time channel_last_move(const FastBand *fast, const Ring *ring);
// Gives the visitor the channel's buffers as they are at `now`, and in a profile its routers' traffic.
void channel_unfold(const FastBand *fast, const Ring *ring, Time now, const BufferVisitor *visitor);

// A buffer of a path that is not clear.
typedef struct Fold {
  PathStep step;
  const Buffer *buffer;
} Fold;

// Those of one path, from its start to its end.
typedef struct Folds {
  const Fold *items;
  size_t count;
  PathStep end;
} Folds;

// Fills a new channel from its buffers at time 0. Returns it, or the longer ring that has taken its place.
Ring *channel_fold(FastBand *fast, Ring *ring, const Folds *folds);
