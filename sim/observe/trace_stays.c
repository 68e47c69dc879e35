// A buffer is first in, first out, so its departures match its arrivals in order, and no wavelet needs a
// name. The arrivals from a feed, a wire or a tile that is not traced are not seen. Such a buffer has no
// stays, but for the wavelets that the run leaves in it.
#include "observe/trace_stays.h"

// More than any buffer holds, those on their way in included.
enum { REMEMBERED = 32 };

typedef struct Buffer {
  uint64_t arrivals, departures;
  uint64_t ready[REMEMBERED]; // by the arrival's number
} Buffer;

static Buffer *buffer_of(Stays *stays, Stay place) {
  const uint32_t key[] = {place.tile, place.port, place.color};
  Buffer *buffer = table_get(&stays->buffers, key, sizeof key);
  if (!buffer)
    table_put(stays->arena, &stays->buffers, key, sizeof key, buffer = ARENA_NEW(stays->arena, Buffer));
  return buffer;
}

static void arrive(Stays *stays, Stay stay) {
  if (!stays->traced[stay.tile]) return;
  Buffer *buffer = buffer_of(stays, stay);
  stays->held++;
  buffer->ready[buffer->arrivals++ % REMEMBERED] = stay.start;
}

static void depart(Stays *stays, Stay stay) {
  Buffer *buffer = buffer_of(stays, stay);
  if (buffer->departures == buffer->arrivals) return;
  stays->held--;
  stay.start = buffer->ready[buffer->departures++ % REMEMBERED];
  if (stay.start < stay.end) stays->take(stays->context, stay);
}

static void follow_hop(Stays *stays, const TraceEvent *hop, const Machine *machine) {
  if (hop->port == PORT_C) {
    arrive(stays, (Stay){hop->tile, PORT_NONE, hop->color, .start = hop->cycle + machine->ramp_in.latency});
    return;
  }
  uint32_t next = ending_neighbour(stays->ending, hop->tile, hop->port);
  if (next != NOWHERE)
    arrive(stays,
           (Stay){next, port_opposite(hop->port), hop->color, .start = hop->cycle + machine->hop.latency});
}

void stays_follow(Stays *stays, const TraceEvent *event) {
  const Machine *machine = stays->machine;
  uint32_t tile = event->tile;
  if (event->kind == TRACE_SEND)
    arrive(stays, (Stay){tile, PORT_C, event->color, .start = event->cycle + machine->ramp_out.latency});
  else if (event->kind == TRACE_HOP)
    follow_hop(stays, event, machine);
  else
    depart(stays, (Stay){tile, event->kind == TRACE_RECEIVE ? PORT_NONE : event->port, event->color,
                         .end = event->cycle});
}

// A word that a core holds back is in no buffer.
static uint64_t wavelets_in(const Backlog *backlog) {
  return backlog->held_back ? 0 : backlog->wavelets;
}

void stays_start_with(Stays *stays, const Backlog *backlog, uint64_t cycle) {
  for (uint64_t i = 0; i < wavelets_in(backlog); i++)
    arrive(stays, (Stay){backlog->tile, backlog->port, backlog->color, .start = cycle});
}

void stays_end_with(Stays *stays, const Backlog *backlog, uint64_t cycle) {
  if (!stays->traced[backlog->tile]) return;
  Stay stay = {backlog->tile, backlog->port, backlog->color, .end = STAYS_FOR_GOOD};
  const Buffer *buffer = buffer_of(stays, stay);
  for (uint64_t back = wavelets_in(backlog); back > 0; back--) {
    bool was_seen = back <= buffer->arrivals - buffer->departures;
    stay.start = was_seen ? buffer->ready[(buffer->arrivals - back) % REMEMBERED] : cycle;
    if (stay.start > cycle) stay.start = cycle;
    stays->take(stays->context, stay);
  }
}
