// The module that carries simfabric's traffic between ranks. It is the only code that knows MPI, whose
// default is to end every rank when a call fails.
#include "ranks.h"

#include <mpi.h>
#include <stdlib.h>

enum { LARGEST_MESSAGE = 1 << 30 };

RanksJoin ranks_join;

static void trade(const void *out, void *in, size_t item_bytes) {
  MPI_Alltoall(out, (int)item_bytes, MPI_BYTE, in, (int)item_bytes, MPI_BYTE, MPI_COMM_WORLD);
}

// The length of the parcel's message that starts at `offset`.
static int piece(const Parcel *parcel, size_t offset) {
  size_t left = parcel->length > offset ? parcel->length - offset : 0;
  return left > LARGEST_MESSAGE ? LARGEST_MESSAGE : (int)left;
}

static void ship(const Parcel *out, const Parcel *in) {
  int count = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &count);
  MPI_Request *requests = calloc(2 * (size_t)count, sizeof(MPI_Request));
  if (!requests) MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
  for (size_t offset = 0, started = 1; requests && started > 0; offset += LARGEST_MESSAGE) {
    started = 0;
    for (int rank = 0; rank < count; rank++) {
      if (piece(&in[rank], offset) > 0)
        MPI_Irecv((char *)in[rank].bytes + offset, piece(&in[rank], offset), MPI_BYTE, rank, 0,
                  MPI_COMM_WORLD, &requests[started++]);
      if (piece(&out[rank], offset) > 0)
        MPI_Isend((char *)out[rank].bytes + offset, piece(&out[rank], offset), MPI_BYTE, rank, 0,
                  MPI_COMM_WORLD, &requests[started++]);
    }
    for (size_t i = 0; i < started; i++) MPI_Wait(&requests[i], MPI_STATUS_IGNORE);
  }
  free(requests);
}

static void close_ranks(void) {
  MPI_Finalize();
}

bool ranks_join(Ranks *ranks) {
  int provided = 0;
  if (MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided) != MPI_SUCCESS) return false;
  *ranks = (Ranks){
      .allows_threads = provided >= MPI_THREAD_FUNNELED, .trade = trade, .ship = ship, .close = close_ranks};
  MPI_Comm_rank(MPI_COMM_WORLD, &ranks->rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks->count);
  MPI_Comm host = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
  MPI_Comm_size(host, &ranks->neighbours);
  MPI_Comm_free(&host);
  return true;
}
