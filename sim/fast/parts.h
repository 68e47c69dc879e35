// The fast engine's own state. Read ../machine/ and ahead.c first.
//
// Each part of the machine lies inside a struct of the engine's, which holds what the engine has worked out
// about it: a Core inside a FastCore, and so on. The machine's rules see only the inner struct. Nothing in
// the outer ones is the machine's, so all of it can be made again from a snapshot.
#pragma once

#include "base/table.h"
#include "fast/cores/code.h"
#include "fast/schedule.h"
#include "machine/core/core.h"
#include "machine/fabric/crossbar.h"
#include "machine/fabric/gate.h"

#include <stdatomic.h>

// The guesses that the engine has learnt not to make: see guesses.h.
typedef struct Caution {
  uint32_t routed_colors; // these colors carry commands or flips, so they go in lockstep
  bool any_tile_reroutes; // a kernel with no variable in the routing registers reached them all the same
  bool any_step_reroutes; // so did a step that started far from them
  Time longest_window;    // a longer one printed too much
} Caution;

// What every band knows of the whole fabric, and never changes.
typedef struct FastLayout {
  const FastProgram *programs; // by kernel
  const uint32_t *rivalled;    // as Layout.painted: see routers/pacing.h
  uint32_t lockstep_colors;
  bool bands_meet;       // a wavelet may cross from one to another
  size_t band_count;     // of all ranks
  uint32_t *band_starts; // each band's first tile, and then the fabric's end
} FastLayout;

// Its ways of doing many things at once, by the names that sim_stats.json gives their counts.
// clang-format off
#define EACH_SHORTCUT(X)                                                                                     \
  X(CHANNEL, "channel") X(SHORT_CHANNEL, "short_channel") X(FLOW_TO_ONE, "flow_to_one")                      \
  X(FLOW_TO_MANY, "flow_to_many") X(WORM, "worm") X(LOCKSTEP, "lockstep") X(TIE, "tie") X(REVIEW, "review")  \
  X(PACK, "pack") X(UNPACK, "unpack") X(BORROW, "borrow") X(DOCKET, "docket") X(DOCKET_CUT, "docket_cut")    \
  X(STRAIGHT_RUN, "straight_run") X(NEXT_TASK, "next_task") X(NATIVE, "native") X(DASH, "dash")              \
  X(EXPECTED, "expected") X(DOZE, "doze") X(STREAM, "stream") X(MEMORY_TRAIN, "memory_train")                \
  X(QUEUE_TRAIN, "queue_train") X(ERRANDS, "errands") X(EXCHANGE, "exchange") X(GATHER, "gather")            \
  X(KNOWN_TURNS, "known_turns")
// clang-format on
#define SHORTCUT_CONSTANT(name, text) SHORTCUT_##name,
typedef enum Shortcut { EACH_SHORTCUT(SHORTCUT_CONSTANT) SHORTCUT_COUNT } Shortcut;

// Words on their way to another band: see bands/crossing.c.
typedef VEC(uint32_t) Mail;

typedef struct Lockstep Lockstep;

typedef struct FastBand {
  Band band;
  Time limit;             // nothing may happen at or after this
  Time floor;             // everything before this has happened in this band
  Time lag;               // the most by which another band that can reach it may be behind
  Time synced;            // the routers have made every move up to and including this
  Time window;            // the length of this one
  size_t most_line_bytes; // that it may print
  bool advancing, spoilt;
  bool catches_up; // no core may doze
  Caution caution, learnt;
  uint64_t taken[SHORTCUT_COUNT];
  const FastLayout *layout;
  Lockstep *lockstep; // or NULL
  uint32_t block_rows;
  Pool stages, rings, queues; // apart from the rest, so that each kind lies densely in the host's cache
  Actor nobody;               // stands at the far end of a ring that has nobody there

  Table crossings;            // by buffer_key
  VEC(Ring *) sent_copies;    // the crossings' rings that it sends into, which are not the machine's
  Mail *outbox;               // by band
  const atomic_uint *waiting; // NULL, or how many bands have come to the next meeting
  Time first_mail;            // the earliest stamp in the outbox, or NEVER
  struct Turns *turns;        // by hash: see cores/exchange.h
  VEC(Core *) dozers;         // see cores/stall.c
  Schedule schedule;
} FastBand;

enum { NOT_AWAITED = UINT16_MAX };

typedef struct FastRing {
  Actor *producer, *consumer;
  uint16_t awaited;                     // the consumer is to be woken once it holds this many wavelets
  uint16_t wake_below;                  // and the producer once it holds fewer than this
  bool is_channel;                      // then it has the name of its path's first buffer
  uint8_t producer_seat, consumer_seat; // for an end in lockstep
  uint8_t plain_run;                    // see WAVELETS_BEFORE_PACKING
  Ring ring;
} FastRing;

typedef struct FastCore {
  Actor actor; // its clock is at least the core's `free_at`
  const FastProgram *program;
  struct Readers *readers;   // NULL until it has waited for a stage in lockstep
  uint16_t regular;          // a bit for each thread whose transfer is: see FastPlan
  uint16_t proven_walks;     // and for each whose walks have only aligned elements within their limits
  bool gathers;              // it is at the receives of an exchange, which have no Transfers yet
  bool is_dozing, is_listed; // the latter among FastBand.dozers
  uint8_t packed_queues;     // a bit for each: see lockstep/dockets.c
  bool is_traced;            // so it goes by the book
  bool awaits_docket;        // it will hand one over when the floor reaches it
  Core core;
} FastCore;

typedef struct FastStage {
  Actor
      actor; // its clock is the first cycle in which it may move; in lockstep, it is due for its next review
  bool is_known; // the engine has been told of it
  bool is_wired; // it runs ahead, and each output of its position is a ring that takes every wavelet
  // In lockstep: see lockstep/planes.h.
  uint8_t seat;
  uint8_t shown;         // the position that its planes have
  uint8_t input_port;    // when the engine was last told of it
  bool has_turned;       // to another port since its last review, so a part delivered wavelet starts afresh
  bool has_input;        // at its last review
  bool lends;            // its log
  struct Planes *planes; // or NULL
  Ring *packed;          // its input, while that is
  Stage stage;
} FastStage;

typedef struct CrossbarPort {
  Actor actor; // its clock is the cycle after its latest move
  Stage *stage;
  uint8_t port;
  uint8_t want_room, want_turn; // for an output: a bit for each input that waits for it
} CrossbarPort;

typedef struct FastCrossbar {
  Crossbar crossbar;
  CrossbarPort inputs[PORT_NONE], outputs[PORT_NONE];
} FastCrossbar;

typedef struct FastInlet {
  Actor actor; // its clock is the first cycle in which it may move
  Inlet inlet;
} FastInlet;

typedef struct FastGate {
  Actor actor; // for a drain
  Gate gate;
} FastGate;

#define OUTER(Type, member, pointer) ((Type *)((char *)(pointer)-offsetof(Type, member)))

static inline FastBand *fast_band(const Band *band) {
  return OUTER(FastBand, band, band);
}
static inline FastRing *fast_ring(const Ring *ring) {
  return OUTER(FastRing, ring, ring);
}
static inline FastCore *fast_core(const Core *core) {
  return OUTER(FastCore, core, core);
}
static inline FastStage *fast_stage(const Stage *stage) {
  return OUTER(FastStage, stage, stage);
}
static inline FastCrossbar *fast_crossbar(const Crossbar *crossbar) {
  return OUTER(FastCrossbar, crossbar, crossbar);
}
// Once it has been adopted: see cores/transfers.h.
static inline const FastPlan *fast_plan(const Transfer *transfer) {
  return OUTER(FastPlan, plan, transfer->plan);
}
static inline Stage *actor_stage(const Actor *actor) {
  return &OUTER(FastStage, actor, actor)->stage;
}
static inline CrossbarPort *actor_port(const Actor *actor) {
  return OUTER(CrossbarPort, actor, actor);
}
static inline Core *actor_core(const Actor *actor) {
  return &OUTER(FastCore, actor, actor)->core;
}

// Gives a core the work list of its block's routers, which comes just before that of the cores.
static inline void actor_join_routers(Actor *actor) {
  actor->block &= (uint16_t)~1U;
}

// ---- Moving wavelets, and waking whoever waits for that

// For an end in lockstep, these take the place of waking.
void lockstep_note_arrival(FastBand *fast, Ring *ring);
void lockstep_note_room(FastBand *fast, Ring *ring);

static inline void ring_announce(FastBand *fast, Ring *ring) {
  FastRing *ends = fast_ring(ring);
  if (ring->count < ends->awaited) return;
  ends->awaited = NOT_AWAITED;
  if (ends->consumer->kind == ACTOR_PLANES)
    lockstep_note_arrival(fast, ring);
  else
    schedule_announce(&fast->schedule, ends->consumer, ring->stamps[ring->head]);
}

static inline void ring_announce_room(FastBand *fast, Ring *ring) {
  FastRing *ends = fast_ring(ring);
  if (ring->count >= ends->wake_below) return;
  ends->wake_below = 0;
  if (ends->producer->kind == ACTOR_PLANES)
    lockstep_note_room(fast, ring);
  else
    schedule_wake(&fast->schedule, ends->producer);
}

static inline void ring_await_room(Ring *ring) {
  fast_ring(ring)->wake_below = UINT16_MAX;
}

// Asks to be woken by the next stamp of a ring that is empty or full.
static inline void ring_await(Ring *ring) {
  if (ring->count == 0)
    fast_ring(ring)->awaited = 1;
  else
    ring_await_room(ring);
}

// These two follow the writing of `count` slots and their stamps.
static inline void ring_pushed(FastBand *fast, Ring *ring, uint32_t count) {
  ring_move_tail(ring, count);
  ring_announce(fast, ring);
}

static inline void ring_popped(FastBand *fast, Ring *ring, uint32_t count) {
  ring_move_head(ring, count);
  ring_announce_room(fast, ring);
}

static inline void ring_push_data(FastBand *fast, Ring *ring, uint32_t bits, Time now) {
  ring_put_data(ring, bits, now);
  ring_announce(fast, ring);
}

static inline uint32_t ring_pop_data(FastBand *fast, Ring *ring, Time now) {
  uint32_t bits = ring_take_data(ring, now);
  ring_announce_room(fast, ring);
  return bits;
}

static inline void ring_set_consumer(Ring *ring, Actor *consumer) {
  FastRing *ends = fast_ring(ring);
  if (ends->consumer != consumer) ends->awaited = 1;
  ends->consumer = consumer;
}

// ---- parts.c

// Makes band `index` afresh. Only its counts of shortcuts carry over.
void fast_band_load(FastBand *fast, const Layout *layout, const FastLayout *fast_layout, size_t index,
                    const Observer *observer, Caution caution, bool with_data);
// Moves the epoch on, and drops all that has been concluded about the cycles from there on. No actor may have
// anything to do before the new epoch.
void fast_band_rebase(FastBand *fast, Time by);
// Has every actor look afresh at the machine, whose time is 0, once the epoch has moved on by `by`.
void fast_band_start_again(FastBand *fast, Time by);
