// Who runs next in one band. An actor that is woken joins the work list of its *block* of tiles. One that is
// in doubt (see ahead.c) is *due* at the cycle that would settle it, and waits for that cycle on a timing
// wheel, which has a bucket for each of the next cycles. An actor with *patience* has asked not to be woken
// by the next few arrivals, and each of those only makes it due.
#pragma once

#include "fast/pile.h"
#include "machine/cycles.h"

#include <stdbool.h>
#include <stdint.h>

typedef enum ActorKind {
  ACTOR_CORE,
  ACTOR_STAGE,
  ACTOR_PLANES,
  ACTOR_CROSSBAR_INPUT,
  ACTOR_CROSSBAR_OUTPUT,
  ACTOR_INLET,
  ACTOR_DRAIN,
  ACTOR_CROSSING
} ActorKind;

typedef struct Actor {
  struct Actor *next; // in its work list
  Time clock;         // it does nothing more before this
  Time due;           // when it will act if nothing new reaches it, or NEVER
  Time filed;         // the cycle under which the wheel has it, or NEVER
  uint16_t block;
  uint8_t kind : 3, unfiled : 1;
  uint8_t patience : 4; // how many arrivals it lets pass before one wakes it
  bool queued;
} Actor;

// Within a cycle the routers move first, and then the cores.
typedef enum Phase { PHASE_ROUTERS, PHASE_CORES, PHASE_COUNT } Phase;

enum { WHEEL_CYCLES = 1024 };

typedef struct Schedule {
  Arena *arena;
  Actor **lists;      // by block
  uint64_t *has_work; // a bit for each block
  size_t block_count;
  size_t current, lowest; // the block being drained, and one below which no other has work
  VEC(Actor *) unfiled;   // given a due time since the wheel was last brought up to date
  VEC(Actor *) distant;   // due at or after wheel_end
  Time wheel_end, wheel_first;
  Sheaves sheaves;
  Sheaf *wheel[WHEEL_CYCLES][PHASE_COUNT];
} Schedule;

static inline Actor actor_new(ActorKind kind, uint16_t block) {
  return (Actor){.kind = kind, .block = block, .due = NEVER, .filed = NEVER};
}

void schedule_init(Schedule *schedule, Arena *arena, size_t block_count);

static inline void schedule_wake(Schedule *schedule, Actor *actor) {
  if (actor->queued) return;
  actor->queued = true;
  actor->next = schedule->lists[actor->block];
  schedule->lists[actor->block] = actor;
  if (actor->block == schedule->current) return;
  schedule->has_work[actor->block / 64] |= (uint64_t)1 << actor->block % 64;
  if (actor->block < schedule->lowest) schedule->lowest = actor->block;
}

// Has it run next, whatever its block.
static inline void schedule_wake_next(Schedule *schedule, Actor *actor) {
  if (actor->queued) return;
  actor->queued = true;
  actor->next = schedule->lists[schedule->current];
  schedule->lists[schedule->current] = actor;
}

// Leaves what the current block has to do for later, and goes on in that one.
void schedule_enter_block(Schedule *schedule, size_t block);
// Moves on to the lowest block that has work. False if none has.
bool schedule_next_block(Schedule *schedule);

// The current block's last woken actor, or NULL. Finishing a block before leaving it keeps its tiles in the
// host's cache for as many cycles as their neighbours allow.
static inline Actor *schedule_take(Schedule *schedule) {
  Actor *actor = schedule->lists[schedule->current];
  if (!actor) return NULL;
  schedule->lists[schedule->current] = actor->next;
  actor->queued = false;
  return actor;
}

void schedule_note_unfiled(Schedule *schedule, Actor *actor);

// Most actors are woken again before anyone looks at the wheel, so filing them is put off until then.
static inline void schedule_defer(Schedule *schedule, Actor *actor, Time due) {
  actor->due = due;
  if (!actor->unfiled) schedule_note_unfiled(schedule, actor);
}

// Tells an actor that waits for it of a wavelet that it could take at `time`.
static inline void schedule_announce(Schedule *schedule, Actor *actor, Time time) {
  if (actor->patience == 0) {
    schedule_wake(schedule, actor);
    return;
  }
  actor->patience--;
  schedule_defer(schedule, actor, earlier(actor->due, later(actor->clock, time)));
}

// The first cycle at which an actor is due, or NEVER.
Time schedule_earliest(Schedule *schedule);
// Wakes the actors that are due at `now`. None may be due before it.
void schedule_wake_due(Schedule *schedule, Time now, Phase phase);
// Wakes every actor that is due at all, and empties the wheel, so that the epoch can move.
void schedule_clear(Schedule *schedule);
