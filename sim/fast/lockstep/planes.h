// Routers in *lockstep*. Some stages cannot run ahead, because what they do depends on the order of events:
// they compete for links, their switches move, or their cores write their routes. These go cycle by cycle at
// the floor, as in the reference engine. What makes that fast is that a cycle's decisions are all logic on a
// few bits of each stage: it has a wavelet, this output has room, that port has the turn. So we keep each
// such bit of 256 stages in one host vector, a *plane*, and decide for all of them at once (tick.c). Only the
// wavelets that then move cost anything each.
//
// A buffer between two such stages is *packed* while it carries plain data to a stage of its own color. It
// then has no stamps: planes count its wavelets, and a *cell* holds their bits (packing.c). Any other buffer
// stays the machine's ring, and its stage has a bit that says whether the ring's stamp has come. An *alarm*
// sets that bit in the right cycle. After anything unusual, a *review* works out all of a stage's bits afresh
// from the machine's state (review.c). A wavelet that is not plain data is moved by the machine's own rules.
#pragma once

#include "fast/lockstep/bits.h"
#include "fast/parts.h"

// The only kind of buffer that can be packed: see packing_suits.
enum { CELL_SLOTS = 4, HOP_CYCLES = 2 };

// The wavelets at one stage's input. A ring's first wavelet is copied here once it can leave. Each taker
// counts for itself which slot it reads next, so that freeing a wavelet is no work. The counts wrap.
typedef struct Cell {
  uint32_t bits[CELL_SLOTS];
  Ring *queue;         // the input queue that it gives to, if that is `direct`
  int32_t source;      // from this cell to its sender's, if it is packed
  uint8_t tail;        // the slot that it fills next
  uint8_t from_source; // the slot that it reads next there
  uint8_t to_queue;    // the slot that `queue` gets next
} Cell;

// The seats that made some kind of move in each of the last two cycles in which any did, by the cycle's
// parity.
typedef struct Recent {
  Bits seats[HOP_CYCLES];
} Recent;

typedef enum Move { MOVE_IN, MOVE_OUT, MOVE_KINDS } Move;

// The stages of one color in one span.
typedef struct Planes {
  _Alignas(POOL_LINE) Actor actor; // stands at their rings' ends, and never runs
  Time moved_at[MOVE_KINDS][HOP_CYCLES];
  Cell *cells;
  uint32_t first_cell; // the same, in Lockstep.cells
  uint32_t span;
  uint8_t color;
  bool has_crossbars; // some are `messages`
  bool has_given;     // Sheet.gave is not all zeros here

  _Alignas(POOL_LINE) Bits held[CELL_SLOTS]; // the cell holds more wavelets than the index
  Recent moved[MOVE_KINDS];                  // into a packed buffer, and out of it
  Bits from[PORT_NONE];                      // by port: its position takes from there
  // By output:
  Bits wants[PORT_NONE];    // the first wavelet is to go there
  Bits taken[PORT_NONE];    // in place of Stage.taken
  Bits direct[PORT_NONE];   // a link to a packed buffer, or an input queue with no filter and 2^n slots
  Bits room[PORT_NONE];     // but for a packed buffer
  Bits packed;              // its input is
  Bits by_the_book;         // it moves by the machine's rules, and all of its buffers are rings
  Bits messages;            // it is a crossbar with a move to make in this cycle
  Ring *inputs[SPAN_SEATS]; // NULL if it is packed, or goes by the book
} Planes;

// What the stages of one color show their neighbours. The arrays of Bits are by span.
typedef struct Sheet {
  Bits *accepts;      // its packed buffer has room
  Bits *gave[PORT_C]; // by link: it gave a wavelet to a packed buffer in this cycle
} Sheet;

// Each set of colors has a bit for each Planes.
typedef struct Span {
  // For each link and each port but the first: the port comes after Router.last_winner.
  _Alignas(POOL_LINE) Bits after[PORT_C][PORT_NONE - 1];
  Planes *planes[COLOR_COUNT];
  uint32_t colors;
  uint32_t awake;     // those to look at in the next cycle
  uint32_t stirred;   // a packed buffer here or close by has changed in this cycle
  uint32_t lingering; // or did in the one before
} Span;

// An alarm is for a stage's review, or for the stamp that one end of a ring waits for.
typedef enum AlarmKind { ALARM_REVIEW, ALARM_ARRIVAL, ALARM_ROOM, ALARM_KINDS } AlarmKind;

enum { MOST_NEIGHBOURS = 7 };

struct Lockstep {
  Time clock;     // the first cycle that it has not made
  Time last_move; // of any stage
  Span **spans;   // NULL where there are no such stages; with margins
  uint32_t span_count, margin;
  uint64_t *is_awake; // a bit for each span that has any such color
  bool any_is_awake;
  Shift shifts[PORT_C];                // by link
  int32_t steps[PORT_C];               // likewise, in tiles
  int32_t neighbours[MOST_NEIGHBOURS]; // from a span to itself and to those that its links reach
  size_t neighbour_count;
  Sheet sheets[COLOR_COUNT];
  Cell *cells; // by color, and then by tile from the band's first
  void (*tick)(FastBand *fast, Time now);
  Pool pool;
  Sheaves sheaves;
  uint64_t has_alarms[WHEEL_CYCLES / 64];
  Sheaf *alarms[WHEEL_CYCLES][ALARM_KINDS];
};

static inline Planes *actor_planes(const Actor *actor) {
  return OUTER(Planes, actor, actor);
}

static inline Stage *planes_stage(const FastBand *fast, const Planes *planes, size_t seat) {
  return fast->band.routers[(size_t)planes->span * SPAN_SEATS + seat]->stages[planes->color];
}

static inline void planes_wake(Lockstep *lockstep, const Planes *planes) {
  lockstep->spans[planes->span]->awake |= 1U << planes->color;
  lockstep->is_awake[planes->span / 64] |= (uint64_t)1 << planes->span % 64;
  lockstep->any_is_awake = true;
}

// Follows a change to packed buffers of some colors, in a span or at the far ends of its links.
static inline void planes_stir(Lockstep *lockstep, uint32_t span, uint32_t colors) {
  for (size_t i = 0; i < lockstep->neighbour_count; i++) {
    int64_t index = (int64_t)span + lockstep->neighbours[i];
    Span *near = lockstep->spans[index];
    if (!near) continue;
    near->stirred |= colors & near->colors;
    lockstep->is_awake[index / 64] |= (uint64_t)1 << index % 64;
  }
}

// NULL if no seat made such a move in that cycle.
static inline Bits *planes_moved(Planes *planes, Move move, Time at) {
  return planes->moved_at[move][at & 1] == at ? &planes->moved[move].seats[at & 1] : NULL;
}

// A stage's place among the planes.
typedef struct Place {
  Planes *planes;
  unsigned seat;
  Cell *cell;
} Place;

static inline Place place_at(Planes *planes, size_t seat) {
  return (Place){planes, (unsigned)seat, &planes->cells[seat]};
}

static inline Place place_of(const Stage *stage) {
  return place_at(fast_stage(stage)->planes, fast_stage(stage)->seat);
}

static inline Place consumer_place(const Ring *ring) {
  return place_at(actor_planes(fast_ring(ring)->consumer), fast_ring(ring)->consumer_seat);
}

static inline Place producer_place(const Ring *ring) {
  return place_at(actor_planes(fast_ring(ring)->producer), fast_ring(ring)->producer_seat);
}

#define PLACE_HAS(place, plane) seat_has(&(place).planes->plane, (place).seat)
#define PLACE_SET(place, plane, value) seat_set(&(place).planes->plane, (place).seat, value)

static inline unsigned place_count(Place place) {
  unsigned count = 0;
  for (int i = 0; i < CELL_SLOTS; i++) count += PLACE_HAS(place, held[i]);
  return count;
}

// The slot of its first wavelet.
static inline uint8_t place_head(Place place) {
  return (uint8_t)(place.cell->tail - place_count(place));
}

// ---- tick.c

// Makes one cycle, whose alarms have rung. There is one for each kind of host.
void tick_portable(FastBand *fast, Time now);
void tick_wide(FastBand *fast, Time now);

// ---- review.c

// Works out all of a stage's bits for the cycle at the clock, and makes a flip that is due.
void review_stage(FastBand *fast, Stage *stage);
// Only whether an output that is not packed has room.
void review_output(FastBand *fast, Stage *stage, Port port);
// Tells each direct output which slot it reads next.
void review_takers(const Lockstep *lockstep, Place place);

// ---- packing.c

// A buffer is packed once this many plain wavelets in a row have gone into it, so that a few between two
// control wavelets do not pay for the change.
enum { WAVELETS_BEFORE_PACKING = 4 };

// Packs the buffer behind a link, if it can be.
void pack_output(FastBand *fast, Stage *stage, Port link);
// Each makes a ring of a buffer again, if it is packed.
void unpack_input(FastBand *fast, Stage *stage);
void unpack_outputs(FastBand *fast, Stage *stage);
