// An *exchange* is what a stencil's `parallel` compiles to: a row of microthreads that each send or receive
// one wavelet, and the `wait` for them. The sends usually have room, so they go at once. The core then
// *gathers*: it starts no transfer for the receives, but sleeps until all of their wavelets have come, and
// takes them in the order that the machine would have. So it is woken once, and not once for each neighbour.
#pragma once

#include "fast/parts.h"

struct Exchange {
  const FastOp *first, *wait;
  const FastOp *receives; // the rest from here on receive, each from its own queue
  Time cycles;            // of the starts and the `wait`
  const void *gathering;  // the native code for `receives`, or NULL
};

// The order of the receives follows from when their wavelets come, and a stencil has few such patterns. So
// each band remembers the last that had each hash. Times count from the first receive.
typedef struct Turns {
  _Alignas(32) uint64_t arrivals; // 1 + each, a byte a receive, the first highest
  uint8_t taken[QUEUE_COUNT], end;
} Turns;

enum { TURNS_BITS = 11, LATEST_REMEMBERED = UINT8_MAX - QUEUE_COUNT - 1 };
#define TURNS_HASH UINT64_C(0x9e3779b97f4a7c15) // 2^64 over the golden ratio

// Goes on from one of an exchange's ops, whose step is due at `now`, as far as it can. Returns when that
// ends. The core then gathers, or is past the `wait`. If threads are left, it has its turn_end, and in
// `first` the thread that made the last step.
Time exchange_go_on(FastBand *fast, Core *core, const FastOp *op, Time now);
// Gives a core that gathers the transfers that it would have by the book.
void exchange_stop_gathering(FastBand *fast, Core *core);
