// A band of rows: all that one thread simulates. Bands share nothing that changes, and meet only by mail.
#pragma once

#include "base/table.h"
#include "load/layout.h"
#include "observer.h"
#include "outcome.h"
#include "pool.h"
#include "schedule.h"

typedef struct Core Core;
typedef struct Router Router;

// The guesses that the fast engine has learnt not to make. When one proves wrong the run starts again.
typedef struct Caution {
  uint32_t routed_colors; // these colors carry commands, so their routers must be simulated
  bool any_tile_reroutes; // a kernel with no variable in the routing registers reached them all the same
  bool paced;             // a core changed a router that had run past it
} Caution;

// Words on their way to another band: see fabric/crossing.c.
typedef VEC(uint32_t) Mail;

typedef struct Band {
  Time limit;  // nothing may happen at or after this
  Time floor;  // everything before this has happened, in every band
  Time synced; // the routers have made every move up to and including this
  uint64_t epoch;
  const Machine *machine;
  const Layout *layout;
  uint32_t first_tile, end_tile, block_rows;
  Core **cores;     // by tile, from first_tile; NULL where there is none
  Router **routers; // likewise; one is made when a wavelet or its core first needs it
  Arena arena;
  Pool tiles, stages, rings; // the last two hold nothing else
  Actor nobody;              // stands at the far end of a ring that has nobody there

  bool is_reference, abandoned;
  Caution caution, learnt;
  Time fault; // the first so far, or NEVER

  Table crossings;
  Mail *outbox;    // by band
  Time first_mail; // the earliest stamp in the outbox, or NEVER

  const Observer *observer;
  bool observed; // by a profile or a trace
  Cycles **instruction_cycles;
  struct TileCycles *tile_cycles;
  Outcome outcome; // its own part
  VEC(Traffic) traffic;
  Schedule schedule;
} Band;

static inline bool band_holds(const Band *band, uint32_t tile) {
  return tile >= band->first_tile && tile < band->end_tile;
}
static inline Core *band_core(const Band *band, uint32_t tile) {
  return band->cores[tile - band->first_tile];
}
static inline Router *band_router(const Band *band, uint32_t tile) {
  return band->routers[tile - band->first_tile];
}
static inline uint64_t band_cycle(const Band *band, Time time) {
  return band->epoch + (uint64_t)(int64_t)time;
}

// Blocks are numbered up one strip of the band and then up the next, so that those that are at work together
// fit the host's last cache.
enum { BLOCK_COLUMNS = 16, BLOCK_ROWS = 8, STRIP_BLOCKS = 4 };

// The work list that the tile's actors use.
static inline uint16_t band_block(const Band *band, uint32_t tile) {
  uint32_t width = band->layout->width, row = (tile - band->first_tile) / width / BLOCK_ROWS;
  uint32_t column = tile % width / BLOCK_COLUMNS;
  return (uint16_t)((column / STRIP_BLOCKS * band->block_rows + row) * STRIP_BLOCKS + column % STRIP_BLOCKS);
}

// Ends this attempt, once `learnt` says what was wrong with it.
static inline void band_abandon(Band *band) {
  band->abandoned = true;
  band->limit = 0;
}

// Sets up band `index` of the layout as it is at power-on.
void band_load(Band *band, const Layout *layout, size_t index, const Observer *observer, bool is_reference,
               Caution caution);
// Moves the epoch on. No actor may have anything to do before the new one.
void band_rebase(Band *band, Time by);
