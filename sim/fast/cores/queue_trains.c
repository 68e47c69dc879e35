// Trains with a queue: each step takes one cycle, and moves one wavelet on each of its queues.
#include "fast/cores/lanes.h"
#include "fast/cores/trains.h"

#include <string.h>

// The stamps of the slots that a train is about to use, and what it adds to a step's time to renew them.
typedef struct Track {
  Time *stamps;
  Time delay;
} Track;

// Which sides are queues is a constant in each copy of the functions below: a bit for each slot.
enum { ON_D = 1 << SLOT_D, ON_A = 1 << SLOT_A, ON_B = 1 << SLOT_B };
// A further bit, for a core at the head of a pipeline: see train_at_pipeline_end.
enum { AT_HEAD = 1 << SLOT_S };

SPECIALIZED Time latest(unsigned sides, const Track tracks[SLOT_S], uint32_t i, Time at) {
  if (sides & ON_D) at = later(at, tracks[SLOT_D].stamps[i]);
  if (sides & ON_A) at = later(at, tracks[SLOT_A].stamps[i]);
  return sides & ON_B ? later(at, tracks[SLOT_B].stamps[i]) : at;
}

SPECIALIZED void stamp(unsigned sides, const Track tracks[SLOT_S], uint32_t i, Time at) {
  if (sides & ON_D) tracks[SLOT_D].stamps[i] = at + tracks[SLOT_D].delay;
  if (sides & ON_A) tracks[SLOT_A].stamps[i] = at + tracks[SLOT_A].delay;
  if (sides & ON_B) tracks[SLOT_B].stamps[i] = at + tracks[SLOT_B].delay;
}

enum { FOUR = 4 };
typedef Time FourTimes __attribute__((vector_size(FOUR * sizeof(Time))));

SPECIALIZED void stamp_four(unsigned sides, const Track tracks[SLOT_S], size_t i, FourTimes times) {
  FourTimes d = times + tracks[SLOT_D].delay, a = times + tracks[SLOT_A].delay,
            b = times + tracks[SLOT_B].delay;
  if (sides & ON_D) memcpy(tracks[SLOT_D].stamps + i, &d, sizeof d);
  if (sides & ON_A) memcpy(tracks[SLOT_A].stamps + i, &a, sizeof a);
  if (sides & ON_B) memcpy(tracks[SLOT_B].stamps + i, &b, sizeof b);
}

// Stamps at least four steps in consecutive cycles. The last four may overlap those before.
SPECIALIZED void stamp_in_a_row(unsigned sides, const Track tracks[SLOT_S], uint32_t count, Time at) {
  FourTimes times = (FourTimes){0, 1, 2, 3} + at;
  stamp_four(sides, tracks, count - FOUR, times + (Time)(count - FOUR));
  for (size_t i = 0; i < count - FOUR; i += FOUR, times += FOUR) stamp_four(sides, tracks, i, times);
}

typedef struct Train {
  Time now, stop;
  bool may_pause;
  Cycles *cycles; // in a profile
} Train;

// Times up to `count` steps, and stamps their slots.
SPECIALIZED uint32_t time_steps(unsigned sides, const Track tracks[SLOT_S], uint32_t count, Train *train) {
  Time now = train->now;
  if (count >= FOUR && !train->cycles) {
    // A ring's stamps are at least a cycle apart, so if the last step need not wait, none before it does.
    Time first = latest(sides, tracks, 0, now), last = first + (Time)count - 1;
    if (latest(sides, tracks, count - 1, last) == last && last < train->stop &&
        (train->may_pause || first == now)) {
      stamp_in_a_row(sides, tracks, count, first);
      train->now = last + 1;
      return count;
    }
  }
  uint32_t i = 0;
  for (; i < count; i++, now++) {
    Time at = latest(sides, tracks, i, now);
    if (at >= train->stop || (at > now && !train->may_pause)) break;
    if (at > now && train->cycles) {
      bool for_input = latest(sides & ~ON_D, tracks, i, now) == at;
      *(for_input ? &train->cycles->receiving : &train->cycles->sending) += (uint64_t)(at - now);
    }
    stamp(sides, tracks, i, at);
    now = at;
  }
  train->now = now;
  if (train->cycles) train->cycles->issuing += i;
  return i;
}

// How many of `count` wavelets are known, whole data and in a row in the ring.
static inline uint32_t plain_wavelets(const Ring *ring, uint32_t count) {
  count = fewer(count, fewer(ring->count, ring->capacity - ring->head));
  if (__builtin_expect(!ring->marked, 1)) return count;
  uint32_t plain = 0;
  while (plain < count && ring_marks(ring)[ring->head + plain] == MARK_DATA) plain++;
  return plain;
}

// Returns how many of `steps` the side allows. `ring` is NULL for a side in memory.
SPECIALIZED uint32_t open_side(Lane *lane, Track *track, Ring *ring, bool is_queue, Core *core,
                               Transfer *transfer, Slot slot, uint32_t steps, int halves) {
  *track = (Track){0};
  lane->cursor = (Cursor){0};
  if (!is_queue) return lane_open(lane, core, transfer, slot, steps << halves) >> halves;
  uint32_t first = slot == SLOT_D ? ring->tail : ring->head;
  *track = (Track){ring->stamps + first, slot == SLOT_D ? ring->latency : ring->credit};
  lane->run = (Run){(uint16_t *)(ring_bits(ring) + first), 2 >> halves};
  return steps;
}

// A relayed train is best followed to the end of its pipeline, which leaves room for the next.
static inline void follow_relay(FastBand *fast, Ring *output) {
  FastRing *ends = fast_ring(output);
  if (ends->awaited == NOT_AWAITED || ends->consumer->kind != ACTOR_CORE) return;
  ends->awaited = NOT_AWAITED;
  schedule_wake_next(&fast->schedule, ends->consumer);
}

// A step has one element, or with `halves` two.
SPECIALIZED void run_steps(unsigned sides, int halves, FastBand *fast, Core *core, Transfer *transfer,
                           Train *train) {
  Ring *d = sides & ON_D ? core->outputs[transfer->queues[SLOT_D]] : NULL;
  Ring *a = sides & ON_A ? core->inputs[transfer->queues[SLOT_A]] : NULL;
  Ring *b = sides & ON_B ? core->inputs[transfer->queues[SLOT_B]] : NULL;
  for (;;) {
    uint32_t steps = transfer_left(transfer) >> halves;
    if (sides & ON_A) steps = plain_wavelets(a, steps);
    if (sides & ON_B) steps = plain_wavelets(b, steps);
    if (sides & ON_D) steps = fewer(steps, d->capacity - (d->count > d->tail ? d->count : d->tail));
    if (steps == 0) return;
    Lane d_lane, a_lane, b_lane;
    Track tracks[SLOT_S];
    steps = open_side(&d_lane, &tracks[SLOT_D], d, sides & ON_D, core, transfer, SLOT_D, steps, halves);
    if (steps == 0) return;
    steps = open_side(&a_lane, &tracks[SLOT_A], a, sides & ON_A, core, transfer, SLOT_A, steps, halves);
    if (steps == 0) return;
    steps = open_side(&b_lane, &tracks[SLOT_B], b, sides & ON_B, core, transfer, SLOT_B, steps, halves);
    if (steps == 0) return;
    steps = time_steps(sides, tracks, steps, train);
    if (steps == 0) return;
    uint32_t elements = steps << halves;
    if (sides & AT_HEAD) follow_relay(fast, d);
    sides &ON_A ? ring_popped(fast, a, steps) : lane_close(&a_lane, SLOT_A, elements);
    sides &ON_B ? ring_popped(fast, b, steps) : lane_close(&b_lane, SLOT_B, elements);
    if (sides == (ON_D | ON_A)) follow_relay(fast, d);
    sides &ON_D ? ring_pushed(fast, d, steps) : lane_close(&d_lane, SLOT_D, elements);
    transfer->done += elements;
    fast->taken[SHORTCUT_QUEUE_TRAIN]++;
    Elements run = lane_elements(core, transfer, &d_lane, &a_lane, &b_lane, elements);
    fast_plan(transfer)->loop(&run);
    if (sides & ON_D) note_sends(fast, core, transfer->plan->op, d, steps);
    if (transfer->done == transfer->count || (sides & ON_A && a->count == 0)) return;
    if (sides & AT_HEAD && d->tail == 0) return;
  }
}

static inline unsigned queue_sides(const Transfer *transfer) {
  const uint8_t *queues = transfer->queues;
  return (queues[SLOT_D] != NO_QUEUE) * ON_D | (queues[SLOT_A] != NO_QUEUE) * ON_A |
         (queues[SLOT_B] != NO_QUEUE) * ON_B;
}

__attribute__((noinline)) static Time run_in_general(FastBand *fast, Core *core, Transfer *transfer,
                                                     Train train) {
  const uint8_t *queues = transfer->queues;
  if ((core->helds >> queues[SLOT_D] | core->spares >> queues[SLOT_A] | core->spares >> queues[SLOT_B]) & 1)
    return train.now;
  Step step = {&fast->band, core, transfer->plan->op, train.now, transfer->plan->thread};
  Cycles cycles = {0};
  Pause pause = fast->band.is_profiled ? transfer_pause(core, transfer) : PAUSE_IDLE;
  if (fast->band.is_profiled) train.cycles = &cycles;
  run_steps(queue_sides(transfer), transfer->step_elements - 1, fast, core, transfer, &train);
  if (cycles.issuing == 0) return train.now;
  record_issue(&step, step.op, 0, pause);
  record_cycles(&fast->band, core, step.op, cycles);
  return train.now;
}

#define DEFINE_RUN(name, sides)                                                                              \
  __attribute__((noinline)) static Time name(FastBand *fast, Core *core, Transfer *transfer, Time now,       \
                                             Time stop, bool may_pause) {                                    \
    Train train = {now, stop, may_pause, NULL};                                                              \
    run_steps(sides, 0, fast, core, transfer, &train);                                                       \
    return train.now;                                                                                        \
  }
DEFINE_RUN(run_sending, ON_D)
DEFINE_RUN(run_receiving_a, ON_A)
DEFINE_RUN(run_receiving_b, ON_B)
DEFINE_RUN(run_relaying, ON_D | ON_A)
DEFINE_RUN(run_sending_at_head, ON_D | AT_HEAD)
DEFINE_RUN(run_relaying_at_head, ON_D | ON_A | AT_HEAD)

static inline bool is_plain(const FastBand *fast, const Core *core, const Transfer *transfer) {
  return !(core->spares | core->helds | fast->band.is_profiled) && transfer->step_elements == 1;
}

Time train_at_pipeline_end(FastBand *fast, Core *core, Transfer *transfer, Time now, Time stop) {
  if (queue_sides(transfer) != ON_D) actor_join_routers(&fast_core(core)->actor);
  if (!fast_ring(core->outputs[transfer->queues[SLOT_D]])->is_channel)
    schedule_enter_block(&fast->schedule, fast_core(core)->actor.block);
  else if (is_plain(fast, core, transfer) && queue_sides(transfer) == (ON_D | ON_A))
    return run_relaying_at_head(fast, core, transfer, now, stop, true);
  else if (is_plain(fast, core, transfer) && queue_sides(transfer) == ON_D)
    return run_sending_at_head(fast, core, transfer, now, stop, true);
  return train_with_queues(fast, core, transfer, now, stop, true);
}

Time train_with_queues(FastBand *fast, Core *core, Transfer *transfer, Time now, Time stop, bool may_pause) {
  if (is_plain(fast, core, transfer)) {
    switch (queue_sides(transfer)) {
    case ON_D: return run_sending(fast, core, transfer, now, stop, may_pause);
    case ON_A: return run_receiving_a(fast, core, transfer, now, stop, may_pause);
    case ON_B: return run_receiving_b(fast, core, transfer, now, stop, may_pause);
    case ON_D | ON_A: return run_relaying(fast, core, transfer, now, stop, may_pause);
    default: break;
    }
  }
  return run_in_general(fast, core, transfer, (Train){now, stop, may_pause, NULL});
}
