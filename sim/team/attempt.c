// The loop that every band runs in step. Time is cut into windows, and at the end of each every tile has
// reached the same cycle: that is where a run can be interrupted, show its progress, or move its epoch.
#include "team/attempt.h"

#include "core/core.h"
#include "engine/engine.h"

enum { LONGEST_WINDOW = 1 << 20, WINDOWS_IN_AN_EPOCH = 256 };

// Long enough that tiles can stay in the host's cache for many cycles, and short enough to answer promptly.
static Time window_length(const Layout *layout, const RunOptions *options) {
  uint32_t length = options->window;
  if (length == 0) {
    uint32_t least = options->reference ? 1 : 1024;
    length = (options->reference ? 1U << 20 : 1U << 24) / layout->tile_count;
    if (length < least) length = least;
  }
  return length < LONGEST_WINDOW ? (Time)length : LONGEST_WINDOW;
}

// The cycle limit as a time, or NEVER if it is far off.
static Time last_limit(const Band *band, const RunOptions *options) {
  return options->cycle_limit - band->epoch < NEVER ? (Time)(options->cycle_limit - band->epoch) : NEVER;
}

static Tally own_tally(const Band *band, const RunOptions *options) {
  return (Tally){.next = NEVER,
                 .fault = band->fault,
                 .learnt = band->learnt,
                 .abandoned = band->abandoned,
                 .interrupted = options->interrupt && atomic_load(options->interrupt)};
}

// Returns once nothing is left to do before the band's limit.
static Tally run_window(Member *member, const RunOptions *options) {
  Band *band = &member->band;
  for (;;) {
    Time next = options->reference ? reference_advance(band) : ahead_advance(band);
    Tally tally = own_tally(band, options);
    tally.next = earlier(next, band->first_mail);
    tally.has_mail = band->first_mail != NEVER;
    tally = team_meet(member, tally);
    if (tally.fault != NEVER) band->limit = earlier(band->limit, tally.fault + 1);
    if (tally.abandoned || (!tally.has_mail && tally.next >= band->limit)) return tally;
    band->floor = later(band->floor, earlier(tally.next, band->limit));
  }
}

// Only the first rank's options may ask for progress, so every band counts whether it is shown or not.
static void show_progress(Member *member, const RunOptions *options, Time since) {
  const Band *band = &member->band;
  Tally tally = own_tally(band, options);
  for (uint32_t tile = band->first_tile; tile < band->end_tile; tile++)
    tally.active_cores += band_core(band, tile) && band_core(band, tile)->free_at > since;
  tally = team_meet(member, tally);
  if (member->index == 0 && options->progress)
    options->progress(options->context, band_cycle(band, band->limit), tally.active_cores);
}

static Tally run_windows(Member *member, const RunOptions *options) {
  Band *band = &member->band;
  Time length = window_length(band->layout, options);
  for (;;) {
    Time start = band->floor;
    band->limit = earlier(last_limit(band, options), start + length);
    Tally tally = run_window(member, options);
    if (tally.abandoned || tally.fault != NEVER || tally.interrupted ||
        tally.next >= last_limit(band, options))
      return tally;
    show_progress(member, options, start);
    band->floor = tally.next;
    if (band->floor / WINDOWS_IN_AN_EPOCH >= length) band_rebase(band, band->floor);
  }
}

// False if the run must be made again: with more caution, or stopping at a fault that some tiles overshot.
static bool is_settled(const Band *band, const Attempt *attempt, Tally tally, RunOptions *next) {
  *next = attempt->options;
  if (tally.abandoned) {
    Caution was = attempt->caution;
    next->reference = was.routed_colors == tally.learnt.routed_colors && was.paced == tally.learnt.paced &&
                      was.any_tile_reroutes == tally.learnt.any_tile_reroutes;
    return false;
  }
  if (tally.fault == NEVER || attempt->options.reference) return true;
  next->cycle_limit = band_cycle(band, tally.fault + 1);
  return next->cycle_limit == attempt->options.cycle_limit;
}

static Stop stop_of(const Band *band, const RunOptions *options, Tally tally, Time last, Time *end) {
  *end = band->limit;
  if (tally.fault != NEVER) return STOP_FAULT;
  if (tally.next < last_limit(band, options)) return STOP_INTERRUPT;
  if (tally.next != NEVER) last = NEVER;
  *end = earlier(last, last_limit(band, options));
  return *end < last ? STOP_CYCLE_LIMIT : STOP_IDLE;
}

void attempt_run(Member *member, void *context) {
  Attempt *attempt = context;
  const RunOptions *options = &attempt->options;
  Band *band = &member->band;
  band_load(band, member->team->layout, member->index, &options->observer, options->reference,
            attempt->caution);
  band->outbox = member->trays[0].outbox;
  Tally tally = run_windows(member, options);
  RunOptions next;
  bool settled = is_settled(band, attempt, tally, &next);
  bool is_first = member == member->team->members;
  if (is_first) {
    attempt->settled = settled;
    attempt->next_options = next;
    attempt->learnt = tally.learnt;
  }
  if (!settled) return;
  Time end = 0, last = team_meet(member, (Tally){.last = survey_last_cycle(band)}).last;
  Stop stop = stop_of(band, options, tally, last, &end);
  survey_band(band, end);
  if (!is_first) return;
  attempt->stop = stop;
  attempt->cycles = band_cycle(band, end);
}
