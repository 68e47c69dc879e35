// Makes the planes, runs them, and trades their state with the machine's.
#include "fast/lockstep/lockstep.h"

#include "fast/cores/dockets.h"
#include "fast/lockstep/alarms.h"

// ---- Making

static void add_neighbour(Lockstep *lockstep, int32_t spans) {
  for (size_t i = 0; i < lockstep->neighbour_count; i++)
    if (lockstep->neighbours[i] == spans) return;
  lockstep->neighbours[lockstep->neighbour_count++] = spans;
}

// The spans that an array has before the band's first and after its last. A shift reads one word more.
static size_t margin(const Lockstep *lockstep) {
  return lockstep->reach + 1;
}

static Lockstep *new_lockstep(FastBand *fast) {
  enum { TILES_IN_CACHE = 512 };
  Band *band = &fast->band;
  Lockstep *lockstep = ARENA_NEW(&band->arena, Lockstep);
  int32_t width = (int32_t)band->layout->width, steps[PORT_C] = {-1, 1, width, -width};
  lockstep->clock = fast->synced + 1;
  lockstep->last_move = LONG_AGO;
  lockstep->is_large = band->end_tile - band->first_tile > TILES_IN_CACHE;
  lockstep->span_count = (band->end_tile - band->first_tile + SPAN_SEATS - 1) / SPAN_SEATS;
  lockstep->reach = ((uint32_t)width + SPAN_SEATS - 1) / SPAN_SEATS;
  lockstep->spans =
      ARENA_ARRAY(&band->arena, Span *, lockstep->span_count + 2 * margin(lockstep)) + margin(lockstep);
  lockstep->is_awake = ARENA_ARRAY(&band->arena, uint64_t, lockstep->span_count / 64 + 1);
  lockstep->sheet_length = lockstep->span_count + 2 * margin(lockstep);
  lockstep->finishers = ARENA_ARRAY(&band->arena, Core *, band->end_tile - band->first_tile);
  add_neighbour(lockstep, 0);
  for (Port link = PORT_L; link < PORT_C; link++) {
    int32_t step = lockstep->steps[link] = steps[link];
    lockstep->shifts[link] = shift_by(step);
    add_neighbour(lockstep, step / SPAN_SEATS);
    add_neighbour(lockstep, (step + (step < 0 ? 1 - SPAN_SEATS : SPAN_SEATS - 1)) / SPAN_SEATS);
  }
  lockstep->tick = host_is_wide() ? tick_wide : tick_portable;
  lockstep->pool = (Pool){.arena = &band->arena};
  lockstep->cells = pool_alloc(&(Pool){.arena = &band->arena},
                               (size_t)COLOR_COUNT * lockstep->span_count * SPAN_SEATS * sizeof(Cell));
  lockstep->sheaves = (Sheaves){.arena = &band->arena};
  return lockstep;
}

static void *allocate(Lockstep *lockstep, size_t bytes) {
  return pool_alloc(&lockstep->pool, pool_lines(bytes));
}

static Bits *new_arrays(Lockstep *lockstep, size_t count) {
  return (Bits *)allocate(lockstep, count * lockstep->sheet_length * sizeof(Bits)) + margin(lockstep);
}

static Span *span_at(Lockstep *lockstep, uint32_t index) {
  Span **span = &lockstep->spans[index];
  if (!*span) *span = allocate(lockstep, sizeof **span);
  return *span;
}

static void forget_moves(Planes *planes) {
  for (Move move = MOVE_IN; move < MOVE_KINDS; move++)
    for (int parity = 0; parity < HOP_CYCLES; parity++) planes->moved_at[move][parity] = LONG_AGO;
}

static Planes *planes_at(Lockstep *lockstep, uint32_t index, uint8_t color) {
  Span *span = span_at(lockstep, index);
  if (span->planes[color]) return span->planes[color];
  Sheet *sheet = &lockstep->sheets[color];
  if (!sheet->accepts) *sheet = (Sheet){new_arrays(lockstep, 1), new_arrays(lockstep, PORT_C)};
  Planes *planes = span->planes[color] = allocate(lockstep, sizeof *planes);
  planes->actor = actor_new(ACTOR_PLANES, 0);
  planes->cells = lockstep->cells + ((size_t)color * lockstep->span_count + index) * SPAN_SEATS;
  planes->accepts = sheet->accepts + index;
  planes->gave = sheet->gave + index;
  planes->span = (uint16_t)index;
  planes->color = color;
  forget_moves(planes);
  span->colors |= 1U << color;
  return planes;
}

static void take_over_turns(FastBand *fast, const Stage *stage) {
  Place place = place_of(stage);
  Span *span = fast->lockstep->spans[place.planes->span];
  for (Port link = PORT_L; link < PORT_C; link++)
    seat_set_number(span->after[link], PORT_NONE - 1, place.seat, ~0U << stage->router->last_winner[link]);
}

void lockstep_adopt(FastBand *fast, Stage *stage) {
  if (!fast->lockstep) fast->lockstep = new_lockstep(fast);
  uint32_t tile = stage->router->tile - fast->band.first_tile;
  fast_stage(stage)->planes = planes_at(fast->lockstep, tile / SPAN_SEATS, stage->color);
  fast_stage(stage)->shown = POSITION_UNUSED;
  fast_stage(stage)->seat = (uint8_t)(tile % SPAN_SEATS);
  Bits *has_turns = &fast->lockstep->spans[tile / SPAN_SEATS]->has_turns;
  if (!seat_has(has_turns, tile % SPAN_SEATS)) take_over_turns(fast, stage);
  seat_set(has_turns, tile % SPAN_SEATS, true);
}

void lockstep_follow(FastBand *fast, Stage *stage) {
  FastStage *own = fast_stage(stage);
  Port input = position_input(stage->position);
  own->has_turned |= input != own->input_port;
  own->input_port = (uint8_t)input;
  if (own->has_input || stage->input || stage->flips || stage->crossbar)
    lockstep_review(fast, stage, LONG_AGO);
}

// ---- Running

static Time next_cycle(const Lockstep *lockstep) {
  return lockstep->any_is_awake ? lockstep->clock : alarms_next(lockstep);
}

// What a move changes holds from the next cycle on, so the clock moves first.
void lockstep_run(FastBand *fast, Time last) {
  Lockstep *lockstep = fast->lockstep;
  if (!lockstep) return;
  for (Time now; lockstep->clock <= last && (now = next_cycle(lockstep)) <= last;) {
    lockstep->clock = now;
    alarms_ring(fast);
    lockstep->clock = now + 1;
    lockstep->finisher_count = 0;
    lockstep->tick(fast, now);
    dockets_finish(fast, lockstep->finishers, lockstep->finisher_count, now + 1);
  }
  lockstep->clock = later(lockstep->clock, last + 1);
}

static void put_back_taken(Stage *stage) {
  const FastStage *own = fast_stage(stage);
  stage->taken = own->has_turned ? 0 : (uint8_t)seat_number(own->planes->taken, PORT_NONE, own->seat);
}

static bool will_move(FastBand *fast, Stage *stage) {
  log_withdraw(fast, stage);
  unpack_input(fast, stage);
  unpack_outputs(fast, stage);
  put_back_taken(stage);
  return stage_next_time(&fast->band, stage) != NEVER;
}

static bool any_awake_will_move(FastBand *fast) {
  const Lockstep *lockstep = fast->lockstep;
  for (uint32_t index = 0; index < lockstep->span_count; index++) {
    const Span *span = lockstep->spans[index];
    for (uint32_t colors = span ? span->awake : 0; colors; colors &= colors - 1) {
      const Planes *planes = span->planes[__builtin_ctz(colors)];
      Bits seats = planes->held[0] | planes->is_read;
      EACH_SEAT (seat, seats)
        if (will_move(fast, planes_stage(fast, planes, seat))) return true;
    }
  }
  return false;
}

Time lockstep_next(FastBand *fast) {
  Time next = fast->lockstep ? next_cycle(fast->lockstep) : NEVER;
  if (next < fast->limit || next == NEVER) return next;
  if (!any_awake_will_move(fast) && !alarms_any(fast, will_move)) return NEVER;
  return next;
}

Time lockstep_last_activity(const FastBand *fast) {
  return fast->lockstep ? fast->lockstep->last_move + 1 : LONG_AGO;
}

// ---- The machine's state

static void each_stage(FastBand *fast, void (*visit)(FastBand *fast, Stage *stage)) {
  for (uint32_t tile = fast->band.first_tile; fast->lockstep && tile < fast->band.end_tile; tile++)
    EACH_STAGE (stage, band_router(&fast->band, tile))
      if (fast_stage(stage)->planes) visit(fast, stage);
}

static void put_back(FastBand *fast, Stage *stage) {
  log_withdraw(fast, stage);
  unpack_input(fast, stage);
  put_back_taken(stage);
  Place place = place_of(stage);
  const Span *span = fast->lockstep->spans[place.planes->span];
  for (Port link = PORT_L; link < PORT_C; link++) {
    uint8_t *winner = &stage->router->last_winner[link];
    *winner = PORT_L;
    while (*winner < PORT_C && !seat_has(&span->after[link][*winner], place.seat)) ++*winner;
  }
}

void lockstep_cut_dockets(FastBand *fast) {
  for (uint32_t tile = fast->band.first_tile;
       tile < fast->band.end_tile && fast->lockstep && fast->lockstep->packed_cores; tile++)
    if (band_core(&fast->band, tile)) queues_unpack(fast, band_core(&fast->band, tile));
}

void lockstep_put_back(FastBand *fast) {
  each_stage(fast, put_back);
}

static void take_over(FastBand *fast, Stage *stage) {
  Place place = place_of(stage);
  seat_set_number(place.planes->taken, PORT_NONE, place.seat, stage->taken);
  take_over_turns(fast, stage);
  forget_moves(place.planes);
  fast_stage(stage)->has_turned = false;
  fast_stage(stage)->actor.clock = 0;
  fast_stage(stage)->actor.due = NEVER;
  lockstep_review(fast, stage, 0);
}

void lockstep_start_again(FastBand *fast, Time by) {
  Lockstep *lockstep = fast->lockstep;
  if (!lockstep) return;
  alarms_clear(lockstep);
  lockstep->clock = 0;
  lockstep->last_move = time_rebased(lockstep->last_move, by);
  each_stage(fast, take_over);
}
