// The processes that `mpirun` started together. MPI itself lies in a module (mpi/main.c) that is loaded only
// then, so that a lone process never pays for it.
#pragma once

#include "base/diagnostics.h"

typedef struct Parcel {
  void *bytes;
  size_t length;
} Parcel;

// Every rank makes the same calls in the same order, from one thread. A failure ends them all.
typedef struct Ranks {
  int rank, count;
  int neighbours;      // the ranks on this host, this one included
  bool allows_threads; // MPI lets the process have other threads than the one that calls it
  // Sends item r of `out` to rank r, and puts what rank r sends in item r of `in`.
  void (*trade)(const void *out, void *in, size_t item_bytes);
  // The same for parcels whose lengths the receivers know. A rank has none for itself.
  void (*ship)(const Parcel *out, const Parcel *in);
  void (*close)(void);
} Ranks;

// The module's entry point. After success, the caller closes `ranks`.
typedef bool RanksJoin(Ranks *ranks);

// Sets `*ranks` to NULL for a lone process. False after an error.
bool ranks_open(Ranks **ranks, Arena *arena, Diagnostics *diagnostics);
// Each takes NULL.
bool ranks_is_first(const Ranks *ranks);
void ranks_close(Ranks *ranks);
// The least of the values that the ranks give, and their sum.
int64_t ranks_least(const Ranks *ranks, int64_t value);
int64_t ranks_sum(const Ranks *ranks, int64_t value);
// The lowest rank whose value is not that of rank 0, or 0.
size_t ranks_first_to_differ(const Ranks *ranks, uint64_t value);

typedef enum Audience { FOR_FIRST_RANK, FOR_EVERY_RANK } Audience;

// Gives the audience every rank's parcel, by rank. Any other rank gets only its own, and the rest are empty.
Parcel *ranks_gather(const Ranks *ranks, Parcel own, Audience audience, Arena *arena);

static inline size_t ranks_count(const Ranks *ranks) {
  return ranks ? (size_t)ranks->count : 1;
}
static inline size_t ranks_own(const Ranks *ranks) {
  return ranks ? (size_t)ranks->rank : 0;
}
static inline bool ranks_allow_threads(const Ranks *ranks) {
  return !ranks || ranks->allows_threads;
}
