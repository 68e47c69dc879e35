// The work lists and the timing wheel. An actor is never taken off the wheel: an entry that no longer
// matches its due time is skipped.
#include "fast/schedule.h"

void schedule_init(Schedule *schedule, Arena *arena, size_t block_count) {
  *schedule = (Schedule){
      .arena = arena, .block_count = block_count, .wheel_end = WHEEL_CYCLES, .sheaves = {.arena = arena}};
  schedule->lists = ARENA_ARRAY(arena, Actor *, block_count);
  schedule->has_work = ARENA_ARRAY(arena, uint64_t, block_count / 64 + 1);
}

void schedule_enter_block(Schedule *schedule, size_t block) {
  size_t left = schedule->current;
  uint64_t *word = &schedule->has_work[left / 64], bit = (uint64_t)1 << left % 64;
  *word = schedule->lists[left] ? *word | bit : *word & ~bit;
  if (left < schedule->lowest) schedule->lowest = left;
  schedule->current = block;
}

bool schedule_next_block(Schedule *schedule) {
  schedule->has_work[schedule->current / 64] &= ~((uint64_t)1 << schedule->current % 64);
  for (size_t word = schedule->lowest / 64; word * 64 < schedule->block_count; word++) {
    if (!schedule->has_work[word]) continue;
    schedule->current = schedule->lowest = word * 64 + (size_t)__builtin_ctzll(schedule->has_work[word]);
    return true;
  }
  schedule->lowest = schedule->block_count;
  return false;
}

void schedule_note_unfiled(Schedule *schedule, Actor *actor) {
  actor->unfiled = true;
  VEC_PUSH(schedule->arena, schedule->unfiled, actor);
}

static Sheaf **bucket(Schedule *schedule, Time time, Phase phase) {
  return &schedule->wheel[time % WHEEL_CYCLES][phase];
}

static void put_on_wheel(Schedule *schedule, Actor *actor) {
  Phase phase = actor->kind == ACTOR_CORE ? PHASE_CORES : PHASE_ROUTERS;
  pile_add(&schedule->sheaves, bucket(schedule, actor->due, phase), actor);
  schedule->wheel_first = earlier(schedule->wheel_first, actor->due);
}

// All distant actors are filed under wheel_end, so each is listed once.
static void file_actor(Schedule *schedule, Actor *actor) {
  Time under = earlier(actor->due, schedule->wheel_end);
  if (actor->due == NEVER || actor->filed == under) return;
  actor->filed = under;
  if (under < schedule->wheel_end)
    put_on_wheel(schedule, actor);
  else
    VEC_PUSH(schedule->arena, schedule->distant, actor);
}

static void file_unfiled(Schedule *schedule) {
  VEC_EACH (actor, schedule->unfiled) {
    (*actor)->unfiled = false;
    file_actor(schedule, *actor);
  }
  schedule->unfiled.count = 0;
}

// Drops stale entries until it meets one that is not.
static bool anyone_due(Schedule *schedule, Time time, Phase phase) {
  for (Sheaf **first = bucket(schedule, time, phase); *first; pile_drop(&schedule->sheaves, first)) {
    for (Sheaf *sheaf = *first; sheaf->count > 0; sheaf->count--) {
      Actor *actor = sheaf->items[sheaf->count - 1];
      if (actor->due == time) return true;
      if (actor->filed == time) actor->filed = NEVER;
    }
  }
  return false;
}

Time schedule_earliest(Schedule *schedule) {
  file_unfiled(schedule);
  for (; schedule->wheel_first < schedule->wheel_end; schedule->wheel_first++) {
    Time time = schedule->wheel_first;
    if (anyone_due(schedule, time, PHASE_ROUTERS) || anyone_due(schedule, time, PHASE_CORES)) return time;
  }
  Time earliest = NEVER;
  VEC_EACH (actor, schedule->distant) earliest = earlier(earliest, (*actor)->due);
  return earliest;
}

// Makes the wheel, on which nobody is due, start at `now`.
static void turn_wheel(Schedule *schedule, Time now) {
  schedule_earliest(schedule);
  VEC_EACH (actor, schedule->distant) {
    (*actor)->filed = NEVER;
    if (!(*actor)->unfiled) schedule_note_unfiled(schedule, *actor);
  }
  schedule->distant.count = 0;
  schedule->wheel_end = now + WHEEL_CYCLES;
  schedule->wheel_first = schedule->wheel_end;
}

static void wake_bucket(Schedule *schedule, Time time, Phase phase) {
  for (Sheaf **first = bucket(schedule, time, phase); *first; pile_drop(&schedule->sheaves, first)) {
    for (size_t i = 0; i < (*first)->count; i++) {
      Actor *actor = (*first)->items[i];
      if (actor->filed == time) actor->filed = NEVER;
      if (actor->due == time) schedule_wake(schedule, actor);
    }
  }
}

void schedule_wake_due(Schedule *schedule, Time now, Phase phase) {
  if (now >= schedule->wheel_end) turn_wheel(schedule, now);
  file_unfiled(schedule);
  if (schedule->wheel_first < now) schedule_earliest(schedule);
  wake_bucket(schedule, now, phase);
}

void schedule_clear(Schedule *schedule) {
  file_unfiled(schedule);
  for (Time time = schedule->wheel_first; time < schedule->wheel_end; time++)
    for (int phase = 0; phase < PHASE_COUNT; phase++) wake_bucket(schedule, time, (Phase)phase);
  VEC_EACH (actor, schedule->distant) {
    (*actor)->filed = NEVER;
    schedule_wake(schedule, *actor);
  }
  schedule->distant.count = 0;
  schedule->wheel_first = schedule->wheel_end = WHEEL_CYCLES;
}
