// The fast engine, as a simulation sees it. The fabric is cut into bands, one for each thread of each rank.
// Each thread runs its band (ahead.c) until it needs a wavelet or a free slot from another. Then all threads
// meet (bands/team.h), trade what has crossed their borders, and agree on the floor. A window is over when a
// meeting brings no mail and nobody has anything to do before the limit.
#include "engine.h"

#include "fast/ahead.h"
#include "fast/bands/cut.h"
#include "fast/bands/team.h"
#include "fast/cores/exchange.h"
#include "fast/cores/stall.h"
#include "fast/guesses.h"
#include "fast/lockstep/lockstep.h"
#include "fast/native/native.h"
#include "fast/resume.h"
#include "fast/routers/folding.h"
#include "fast/routers/pacing.h"
#include "seconds.h"

// What a band may print in one window.
enum { LINE_BYTES = 16 << 20, LINE_BYTES_FOR_A_TILE = 256 };

typedef struct FastEngine {
  Engine engine;
  FastLayout layout;
  Team team;
  Caution caution;
  Time full_window; // 0 unless its threads are judged
  double seconds;   // in all windows
  // What the team is to do, and what it found.
  bool with_data;
  Time from, limit;
  Tally tally;
} FastEngine;

static FastEngine *fast_engine(const Engine *engine) {
  return OUTER(FastEngine, engine, engine);
}

static void load_band(Member *member, void *context) {
  const FastEngine *self = context;
  const EngineSetup *setup = &self->engine.setup;
  fast_band_load(&member->fast, setup->layout, &self->layout, member->index, setup->observer, self->caution,
                 self->with_data);
  team_prepare_mail(member);
}

static void load(Engine *engine, bool with_data) {
  fast_engine(engine)->with_data = with_data;
  team_run(&fast_engine(engine)->team, load_band, fast_engine(engine));
}

static Tally own_tally(const FastBand *fast, Time next) {
  return (Tally){.next = earlier(next, fast->first_mail),
                 .fault = fast->band.fault,
                 .learnt = fast->learnt,
                 .has_mail = fast->first_mail != NEVER,
                 .has_dozers = fast->dozers.count > 0,
                 .spoilt = fast->spoilt};
}

// Takes the lesson of a wrong guess, if the last meeting showed one.
static Standing learn(FastEngine *self) {
  if (!self->tally.spoilt) return STANDING_SOUND;
  if (caution_equal(self->caution, self->tally.learnt)) return STANDING_DEFEATED;
  self->caution = self->tally.learnt;
  self->engine.longest_window = self->caution.longest_window;
  return STANDING_SPOILT;
}

static void only_meet(Member *member, void *context) {
  Tally tally = team_meet(member, own_tally(&member->fast, NEVER));
  if (member == member->team->members) ((FastEngine *)context)->tally = tally;
}

static Standing put_buffers(Engine *engine, Buffers buffers) {
  resume_bands(engine->bands, buffers);
  team_run(&fast_engine(engine)->team, only_meet, fast_engine(engine));
  return learn(fast_engine(engine));
}

// Runs the band and meets the others, until no band has anything to do before the limit.
static Tally run_to_limit(Member *member, Time floor) {
  FastBand *fast = &member->fast;
  Time lookahead = cut_lookahead(fast);
  fast->lag = lookahead == NEVER ? 0 : lookahead - 1;
  for (;;) {
    fast->floor = later(fast->floor, floor);
    Time next = ahead_advance(fast, lookahead == NEVER ? NEVER : floor + lookahead);
    Tally tally = team_meet(member, own_tally(fast, next));
    if (tally.fault != NEVER) fast->limit = earlier(fast->limit, tally.fault + 1);
    if (tally.spoilt || (!tally.has_mail && tally.next >= fast->limit)) return tally;
    floor = later(floor, earlier(tally.next, fast->limit));
  }
}

static void advance_band(Member *member, void *context) {
  FastEngine *self = context;
  FastBand *fast = &member->fast;
  fast->limit = self->limit;
  fast->window = self->limit - self->from;
  size_t tiles = fast->band.end_tile - fast->band.first_tile;
  fast->most_line_bytes = fast->window > 1 ? LINE_BYTES + tiles * LINE_BYTES_FOR_A_TILE : SIZE_MAX;
  fast->advancing = true;
  fast->catches_up = false;
  Tally tally = run_to_limit(member, self->from);
  if (tally.has_dozers && !tally.spoilt) {
    fast->catches_up = true;
    dozers_wake(fast);
    tally = run_to_limit(member, self->from);
  }
  fast->advancing = false;
  if (member == member->team->members) self->tally = tally;
}

// One thread would take about as long as all have spent outside their meetings, less the work that only a
// border makes. The windows start short, so that a loss is found early.
static void judge_threads(FastEngine *self, double window_seconds) {
  static const double SHARE_OF_TRUE_WORK = 0.8, SECONDS_TO_LOSE = 0.005, SHORT_WINDOW_SECONDS = 0.01;
  Engine *engine = &self->engine;
  if (window_seconds < SHORT_WINDOW_SECONDS) engine->window = earlier(2 * engine->window, self->full_window);
  self->seconds += window_seconds;
  double alone = 0;
  for (size_t i = 0; i < self->team.size; i++)
    alone += SHARE_OF_TRUE_WORK * (self->seconds - self->team.members[i].seconds_met);
  engine->wants_one_thread = self->seconds > alone + SECONDS_TO_LOSE;
}

// Tiles may have run past a fault before it was found, unless it is in the window's last cycle.
static Advance advance(Engine *engine, Time from, Time limit) {
  FastEngine *self = fast_engine(engine);
  self->from = from;
  self->limit = limit;
  double started = seconds_now();
  team_run(&self->team, advance_band, self);
  if (self->full_window) judge_threads(self, seconds_now() - started);
  Tally tally = self->tally;
  if (tally.spoilt) return (Advance){learn(self), NEVER, NEVER};
  bool overshot = tally.fault != NEVER && tally.fault + 1 < limit;
  return (Advance){overshot ? STANDING_SPOILT : STANDING_SOUND, tally.fault, tally.next};
}

static void note_last_move(void *last, Band *band, Ring *ring) {
  if (ring->count > 0 && fast_ring(ring)->is_channel)
    *(Time *)last = later(*(Time *)last, channel_last_move(fast_band(band), ring));
}

static Time last_activity(Engine *engine) {
  Time last = 0;
  VEC_EACH (band, engine->bands) {
    last = later(last, later(band_last_activity(*band), lockstep_last_activity(fast_band(*band))));
    band_each_ring(*band, note_last_move, &last);
  }
  return last;
}

static void rebase(Engine *engine, Time by) {
  VEC_EACH (band, engine->bands) fast_band_rebase(fast_band(*band), by);
}

static void visit_ring(void *context, Band *band, Ring *ring) {
  const BufferVisit *visit = context;
  if (fast_ring(ring)->is_channel)
    channel_unfold(fast_band(band), ring, visit->now, visit->visitor);
  else
    buffer_visit_ring(context, band, ring);
}

static void catch_up(Engine *engine) {
  VEC_EACH (band, engine->bands) lockstep_cut_dockets(fast_band(*band));
}

static void each_buffer(Engine *engine, Time now, const BufferVisitor *visitor) {
  VEC_EACH (band, engine->bands) {
    for (uint32_t tile = (*band)->first_tile; tile < (*band)->end_tile; tile++) {
      Core *core = band_core(*band, tile);
      if (core && fast_core(core)->gathers) exchange_stop_gathering(fast_band(*band), core);
    }
    lockstep_put_back(fast_band(*band));
    band_each_ring(*band, visit_ring, &(BufferVisit){visitor, now});
  }
}

static void count_shortcuts(const Engine *engine, Arena *arena, ShortcutCounts *counts) {
#define SHORTCUT_NAME(name, text) text,
  static const char *const names[] = {EACH_SHORTCUT(SHORTCUT_NAME)};
  for (int shortcut = 0; shortcut < SHORTCUT_COUNT; shortcut++) {
    ShortcutCount sum = {names[shortcut], 0};
    VEC_EACH (band, engine->bands) sum.count += fast_band(*band)->taken[shortcut];
    VEC_PUSH(arena, *counts, sum);
  }
}

static void close_engine(Engine *engine) {
  team_stop(&fast_engine(engine)->team);
  for (size_t i = 0; i < engine->setup.layout->image->kernels.count; i++)
    native_free(&fast_engine(engine)->layout.programs[i]);
}

static FastLayout study_layout(const Layout *layout, const Traps *traps, Arena *arena) {
  const Image *image = layout->image;
  FastProgram *programs = ARENA_ARRAY(arena, FastProgram, image->kernels.count);
  for (size_t i = 0; i < image->kernels.count; i++)
    fast_program_build(&programs[i], arena, layout->machine, &layout->programs[i], traps);
  uint32_t *rivalled = ARENA_ARRAY(arena, uint32_t, image->route_sets.count + 1);
  for (size_t i = 0; i < image->route_sets.count; i++) rivalled[i] = colors_with_rivals(&layout->painted[i]);
  FastLayout studied = {.programs = programs, .rivalled = rivalled};
  studied.lockstep_colors = colors_in_lockstep(&studied, layout);
  return studied;
}

// An interrupt waits for a window's end, and so do a trace's events. But each end brings every tile into the
// host's cache once more, which on a wafer costs as much as a hundred cycles do.
static Time choose_window(const EngineSetup *setup) {
  enum { TILE_CYCLES = 1 << 24, SHORTEST = 2048, TRACED_TILE_CYCLES = 1 << 16, SHORTEST_TRACED = 256 };
  Time window = later((Time)(TILE_CYCLES / setup->layout->tile_count), SHORTEST), traced = 0;
  for (uint32_t tile = 0; setup->observer->traced && tile < setup->layout->tile_count; tile++)
    traced += setup->observer->traced[tile];
  return traced ? earlier(window, later(TRACED_TILE_CYCLES / traced, SHORTEST_TRACED)) : window;
}

Engine *fast_engine_open(Arena *arena, EngineSetup setup) {
  static const EngineMethods methods = {.name = "fast",
                                        .load = load,
                                        .put_buffers = put_buffers,
                                        .advance = advance,
                                        .last_activity = last_activity,
                                        .rebase = rebase,
                                        .catch_up = catch_up,
                                        .each_buffer = each_buffer,
                                        .count_shortcuts = count_shortcuts,
                                        .close = close_engine};
  FastEngine *self = ARENA_NEW(arena, FastEngine);
  self->caution.longest_window = NEVER;
  self->layout = study_layout(setup.layout, setup.observer->traps, arena);
  size_t threads = team_start(&self->team, setup.ranks, cut_choose_threads(&setup));
  cut_into_bands(&self->layout, setup.layout, arena, threads * ranks_count(setup.ranks));
  const uint32_t *starts = &self->layout.band_starts[ranks_own(setup.ranks) * threads];
  self->engine = (Engine){.methods = &methods,
                          .setup = setup,
                          .may_spoil = true,
                          .longest_window = NEVER,
                          .first_tile = starts[0],
                          .end_tile = starts[threads],
                          .bands = {ARENA_ARRAY(arena, Band *, threads), threads},
                          .window = choose_window(&setup)};
  for (size_t i = 0; i < threads; i++) self->engine.bands.items[i] = &self->team.members[i].fast.band;
  if (threads > 1 && !setup.ranks) {
    self->full_window = self->engine.window;
    enum { TILES_FOR_A_CYCLE = 8, SHORTEST = 64 };
    self->engine.window =
        earlier(self->full_window, later((Time)setup.layout->tile_count / TILES_FOR_A_CYCLE, SHORTEST));
  }
  return &self->engine;
}
