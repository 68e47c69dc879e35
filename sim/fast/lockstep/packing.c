// Between a ring and a packed buffer. Either delay of a hop is two cycles, so only the stamps that the last
// two cycles have written can still matter, and Planes.moved says which those are. While a buffer is packed,
// its ring is clear.
#include "fast/lockstep/alarms.h"

static bool packing_suits(const Ring *ring) {
  return ring->capacity == PORT_SLOTS && ring->latency == HOP_CYCLES && ring->credit == HOP_CYCLES &&
         !ring->marked;
}

// NULL unless it is in lockstep in this band, has the sender's color, and now takes plain data from the ring.
static Stage *taker_of(const FastBand *fast, const Stage *sender, Port link) {
  const Ring *ring = sender->outputs[link];
  const Actor *consumer = fast_ring(ring)->consumer;
  if (consumer->kind != ACTOR_PLANES || actor_planes(consumer)->color != sender->color) return NULL;
  Place place = place_at(actor_planes(consumer), fast_ring(ring)->consumer_seat);
  Stage *taker = place_stage(fast, place);
  return place.cell->input == ring && taker->input == ring ? taker : NULL;
}

static void note_move(Place place, Move move, Time at) {
  Planes *planes = place.planes;
  if (!planes_moved(planes, move, at)) planes->moved[move].seats[at & 1] = (Bits){0};
  planes->moved_at[move][at & 1] = at;
  PLACE_SET(place, moved[move].seats[at & 1], true);
}

void pack_stamps(Place place, Move in, Move out, Ring *ring, Time clock) {
  for (uint32_t i = 0; i < ring->capacity; i++) {
    Time *stamp = &ring->stamps[ring_slot(ring, ring->head + i)];
    if (*stamp >= clock) note_move(place, i < ring->count ? in : out, *stamp - HOP_CYCLES);
    *stamp = LONG_AGO;
  }
  ring->count = 0;
  ring->tail = ring->head;
}

// They go to the slots before `end`, the latest last.
static void take_stamps(Place place, Move move, Ring *ring, uint32_t first, uint32_t end) {
  const Time *at = place.planes->moved_at[move];
  for (int i = 0, parity = at[1] > at[0]; i < HOP_CYCLES; i++, parity = !parity) {
    if (PLACE_HAS(place, moved[move].seats[parity]) && end > first)
      ring->stamps[ring_slot(ring, ring->head + --end)] = at[parity] + HOP_CYCLES;
    PLACE_SET(place, moved[move].seats[parity], false);
  }
}

void unpack_stamps(Place place, Move in, Move out, Ring *ring) {
  for (uint32_t slot = 0; slot < ring->capacity; slot++) ring->stamps[slot] = LONG_AGO;
  take_stamps(place, in, ring, 0, ring->count);
  take_stamps(place, out, ring, ring->count, ring->capacity);
}

void pack_output(FastBand *fast, Stage *stage, Port link) {
  Lockstep *lockstep = fast->lockstep;
  Ring *ring = stage->outputs[link];
  if (!ring || fast_ring(ring)->plain_run < WAVELETS_BEFORE_PACKING || !packing_suits(ring)) return;
  Stage *taker = taker_of(fast, stage, link);
  if (!taker) return;
  log_withdraw(fast, taker);
  Place place = place_of(taker);
  unstage_input(place);
  for (uint32_t i = 0; i < ring->count; i++) {
    place.cell->log[place.cell->tail++ % LOG_WORDS] = ring_bits(ring)[ring_slot(ring, ring->head + i)];
    PLACE_SET(place, held[i], true);
  }
  seat_set(place.planes->accepts, place.seat, ring_room(ring) <= lockstep->clock);
  pack_stamps(place, MOVE_IN, MOVE_OUT, ring, lockstep->clock);
  fast_stage(taker)->packed = ring;
  PLACE_SET(place, packed, true);
  PLACE_SET(place, copies, true);
  PLACE_SET(place_of(stage), direct[link], true);
  PLACE_SET(place_of(stage), room[link], false);
  planes_stir(lockstep, place.planes->span, 1U << stage->color);
  planes_wake(lockstep, place.planes);
  fast->taken[SHORTCUT_PACK]++;
}

void unpack_input(FastBand *fast, Stage *stage) {
  Ring *ring = fast_stage(stage)->packed;
  if (!ring) return;
  log_own(fast, stage);
  Place place = place_of(stage);
  unsigned count = place_count(place);
  place.cell->tail -= count;
  for (unsigned i = 0; i < count; i++) {
    ring_put_data(ring, place.cell->log[(place.cell->tail + i) % LOG_WORDS], 0);
    PLACE_SET(place, held[i], false);
  }
  unpack_stamps(place, MOVE_IN, MOVE_OUT, ring);
  fast_stage(stage)->packed = NULL;
  fast_ring(ring)->plain_run = 0;
  place.cell->input = NULL;
  PLACE_SET(place, packed, false);
  PLACE_SET(place, copies, false);
  lockstep_review(fast, stage, LONG_AGO);
  Place sender = producer_place(ring);
  PLACE_SET(sender, direct[port_opposite((Port)ring->name.port)], false);
  lockstep_review(fast, place_stage(fast, sender), LONG_AGO);
  fast->taken[SHORTCUT_UNPACK] += count > 0;
}

void unpack_outputs(FastBand *fast, Stage *stage) {
  for (Port link = PORT_L; link < PORT_C; link++)
    if (PLACE_HAS(place_of(stage), direct[link]))
      unpack_input(fast, place_stage(fast, consumer_place(stage->outputs[link])));
}
