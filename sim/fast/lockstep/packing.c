// Between a ring and a packed buffer. Either delay of a hop is two cycles, so only the stamps that the last
// two cycles have written can still matter, and Planes.moved says which those are. While a buffer is packed,
// its ring is clear.
#include "fast/lockstep/alarms.h"
#include "machine/fabric/buffer.h"

static bool packing_suits(const Ring *ring) {
  return ring->capacity == CELL_SLOTS && ring->latency == HOP_CYCLES && ring->credit == HOP_CYCLES &&
         !ring->marked;
}

static Stage *sender_of(const FastBand *fast, const Ring *ring) {
  return planes_stage(fast, actor_planes(fast_ring(ring)->producer), fast_ring(ring)->producer_seat);
}

// NULL unless it is in lockstep in this band, has the sender's color, and now takes plain data from the ring.
static Stage *taker_of(const FastBand *fast, const Stage *sender, Port link) {
  const Ring *ring = sender->outputs[link];
  const Actor *consumer = fast_ring(ring)->consumer;
  if (consumer->kind != ACTOR_PLANES || actor_planes(consumer)->color != sender->color) return NULL;
  Place place = place_at(actor_planes(consumer), fast_ring(ring)->consumer_seat);
  Stage *taker = planes_stage(fast, place.planes, place.seat);
  return place.planes->inputs[place.seat] == ring && taker->input == ring ? taker : NULL;
}

static void note_move(Place place, Move move, Time at) {
  Planes *planes = place.planes;
  if (!planes_moved(planes, move, at)) planes->moved[move].seats[at & 1] = (Bits){0};
  planes->moved_at[move][at & 1] = at;
  PLACE_SET(place, moved[move].seats[at & 1], true);
}

void pack_output(FastBand *fast, Stage *stage, Port link) {
  Lockstep *lockstep = fast->lockstep;
  Ring *ring = stage->outputs[link];
  if (!ring || fast_ring(ring)->plain_run < WAVELETS_BEFORE_PACKING || !packing_suits(ring)) return;
  Stage *taker = taker_of(fast, stage, link);
  if (!taker) return;
  Place place = place_of(taker);
  seat_set(&lockstep->sheets[stage->color].accepts[place.planes->span], place.seat,
           ring_room(ring) <= lockstep->clock);
  for (uint32_t i = 0; i < CELL_SLOTS; i++) {
    uint16_t slot = ring_slot(ring, ring->head + i);
    place.cell->bits[i] = ring_bits(ring)[slot];
    PLACE_SET(place, held[i], i < ring->count);
    if (ring->stamps[slot] >= lockstep->clock)
      note_move(place, i < ring->count ? MOVE_IN : MOVE_OUT, ring->stamps[slot] - HOP_CYCLES);
    ring->stamps[slot] = LONG_AGO;
  }
  place.cell->tail = (uint8_t)ring->count;
  place.cell->source = -lockstep->steps[link];
  ring->count = ring->head = ring->tail = 0;
  fast_stage(taker)->packed = ring;
  place.planes->inputs[place.seat] = NULL;
  PLACE_SET(place, packed, true);
  review_takers(lockstep, place);
  PLACE_SET(place_of(stage), direct[link], true);
  PLACE_SET(place_of(stage), room[link], false);
  planes_stir(lockstep, place.planes->span, 1U << stage->color);
  planes_wake(lockstep, place.planes);
  fast->taken[SHORTCUT_PACK]++;
}

// The stamps of the last moves of a kind, the latest first. They are taken off the record.
static void take_stamps(Place place, Move move, Time stamps[CELL_SLOTS]) {
  const Time *at = place.planes->moved_at[move];
  size_t count = 0;
  for (int i = 0, parity = at[1] > at[0]; i < HOP_CYCLES; i++, parity = !parity) {
    if (PLACE_HAS(place, moved[move].seats[parity])) stamps[count++] = at[parity] + HOP_CYCLES;
    PLACE_SET(place, moved[move].seats[parity], false);
  }
  while (count < CELL_SLOTS) stamps[count++] = LONG_AGO;
}

void unpack_input(FastBand *fast, Stage *stage) {
  Ring *ring = fast_stage(stage)->packed;
  if (!ring) return;
  Place place = place_of(stage);
  Time arrivals[CELL_SLOTS], rooms[CELL_SLOTS];
  take_stamps(place, MOVE_IN, arrivals);
  take_stamps(place, MOVE_OUT, rooms);
  unsigned count = place_count(place), head = place_head(place);
  for (unsigned i = 0; i < CELL_SLOTS; i++) {
    if (i < count)
      ring_append(ring, place.cell->bits[(head + i) % CELL_SLOTS], MARK_DATA, arrivals[count - 1 - i]);
    else
      ring->stamps[i] = rooms[CELL_SLOTS - 1 - i];
    PLACE_SET(place, held[i], false);
  }
  fast_stage(stage)->packed = NULL;
  fast_ring(ring)->plain_run = 0;
  PLACE_SET(place, packed, false);
  lockstep_review(fast, stage, LONG_AGO);
  Stage *sender = sender_of(fast, ring);
  PLACE_SET(place_of(sender), direct[port_opposite((Port)ring->name.port)], false);
  lockstep_review(fast, sender, LONG_AGO);
  fast->taken[SHORTCUT_UNPACK] += count > 0;
}

void unpack_outputs(FastBand *fast, Stage *stage) {
  for (Port link = PORT_L; link < PORT_C; link++)
    if (PLACE_HAS(place_of(stage), direct[link]))
      unpack_input(fast, band_router(&fast->band, stage->outputs[link]->name.tile)->stages[stage->color]);
}
