// The simulator as a library: a machine that can be run for a while, looked into, saved and put back.
//
//   Simulation *simulation = simulation_open(&image, &options, &diagnostics);
//   simulation_run(simulation, 1000);           // cycles 0 to 999
//   simulation_snapshot(simulation, stream);
//   simulation_run(simulation, NO_CYCLE_LIMIT); // to the end
//   simulation_inspect(simulation, &arena, &outcome, NULL);
//   simulation_restore(simulation, snapshot);   // back at cycle 1000
//   simulation_close(simulation);
//
// Pausing, looking and saving change no word and no cycle of the run. Among ranks, every rank makes the same
// calls in the same order.
#pragma once

#include "observer.h"
#include "outcome.h"
#include "ranks.h"

#include <stdatomic.h>

#define NO_CYCLE_LIMIT UINT64_MAX

enum { DEFAULT_HISTORY_MB = 512 };

typedef struct Simulation Simulation;

typedef struct RunOptions {
  bool reference;     // the cycle-by-cycle engine
  int threads;        // the most to use, or 0 to choose by the fabric's size and the host's cores
  bool keeps_threads; // even if they make it slower
  uint32_t window;    // the cycles that one tile may run ahead of another, or 0 to choose
  Ranks *ranks;       // NULL for a lone process
  // The fast engine may use this much for a snapshot to go back to. It takes one at the end of every
  // so many windows, or with 0 as often as it can for a hundredth of the run's time.
  size_t history_bytes;
  uint32_t history_windows;
  Observer observer;
  const atomic_bool *interrupt; // or NULL
  // NULL, or called now and then with the cycle that every tile has reached.
  void (*progress)(void *context, uint64_t cycle, uint64_t active_cores);
  void *context;
  // NULL, or called on every rank before each window and when a run stops, but not while it makes cycles
  // again or once it has failed. It may feed, drain, look and save. If it returns false on any rank, the run
  // stops with STOP_INTERRUPT.
  bool (*tend)(void *tend_context, Simulation *simulation);
  void *tend_context;
  bool may_be_repeated; // keeps all that is fed, in a temporary file, for simulation_open_repeat
} RunOptions;

// The machine at one cycle, and all that has been observed of it up to then. It holds no pointer and nothing
// of an engine, so either engine can restore it, on any threads or ranks, in any process that has the image.
typedef struct Snapshot {
  const void *bytes;
  size_t length;
} Snapshot;

// How the run was made. None of it shows in the run's results.
typedef struct RunStats {
  const char *engine; // the one at work now
  size_t threads, ranks;
  size_t dropped_threads;             // those of `threads` that it gave up, because they made it slower
  uint64_t restarts, repeated_cycles; // the times that it went back, and how far in all
  ShortcutCounts shortcuts;
} RunStats;

// The machine at power-on, or NULL after an error. The image and the diagnostics must outlast it.
Simulation *simulation_open(const Image *image, const RunOptions *options, Diagnostics *diagnostics);
// A lone simulation that starts where `original` did, and in which the host does all that it did there, in
// the same cycles. It is for observing a run afterwards. `original` must outlast it, and stay paused.
Simulation *simulation_open_repeat(const Simulation *original, const RunOptions *options);
const RunOptions *simulation_options(const Simulation *simulation);
void simulation_close(Simulation *simulation);

// Runs until that many cycles have passed since power-on, or until it stops for another reason. A run can go
// on after STOP_CYCLE_LIMIT and STOP_INTERRUPT.
Stop simulation_run(Simulation *simulation, uint64_t until);
// The same, but it also stops, with STOP_CYCLE_LIMIT, just after the cycle in which a drain comes to have
// that many words waiting.
Stop simulation_run_for_words(Simulation *simulation, uint64_t until, int drain, uint64_t words);
// Lets time pass on a machine that has stopped with STOP_IDLE. If the host has given it work since, that is
// run first, and simulation_stop says how it ended.
void simulation_idle_until(Simulation *simulation, uint64_t cycle);
// Its temporary file could not be used, which it has said. It then runs no further.
bool simulation_has_failed(const Simulation *simulation);
uint64_t simulation_cycle(const Simulation *simulation);
// Why it stands there. While it runs, this is STOP_CYCLE_LIMIT.
Stop simulation_stop(const Simulation *simulation);

// What a run that ended now would report. `profile` is filled in if the observer asks for one. Both live in
// `arena`. Among ranks, only the first gets them.
void simulation_inspect(Simulation *simulation, Arena *arena, Outcome *outcome, Profile *profile);
// Words of a core's memory or register window. False if this process has no core on that tile.
bool simulation_read(Simulation *simulation, uint32_t tile, uint16_t address, size_t count, uint16_t *words);
// False likewise.
bool simulation_glimpse(Simulation *simulation, uint32_t tile, Glimpse *glimpse);
// The bits of a backlog's first wavelets. Returns how many.
size_t simulation_peek(Simulation *simulation, const Backlog *backlog, uint32_t *bits, size_t most);
// Writes the image with every exported variable as it is now, and with `report` as its "outcome". Among
// ranks, the first writes.
bool simulation_write_core(Simulation *simulation, const char *path, const char *report);
RunStats simulation_stats(const Simulation *simulation, Arena *arena);

// ---- The host. Simulated time does not move in these. Among ranks, every rank gives and gets the same
// words.

// Returns the port's number, which counts from 0. One that is open already keeps its number. It is -1, after
// an error, if another port has its entry or its exit, and for a wire once the machine has run since it was
// opened or restored. The first opening after a restore may change `is_streamed`, but not of a feed that has
// more.
int simulation_open_port(Simulation *simulation, HostPort port);
// By number.
PortEnds simulation_ports(const Simulation *simulation, Arena *arena);
// Queues words behind the feed's earlier ones, two to a wavelet; an odd last one is a half-wavelet. They are
// ready from this cycle. After a restore, a streamed feed that had more still has until this is called, if
// only with no words.
void simulation_feed(Simulation *simulation, int feed, const uint16_t *words, size_t count);
void simulation_feed_control(Simulation *simulation, int feed, uint32_t wavelet);
// For a streamed feed, in `tend`: the words that it must be given now, unless its file has fewer. It is even.
size_t simulation_feed_wants(const Simulation *simulation, int feed);

typedef struct Drained {
  const uint16_t *words; // they last until the machine next runs
  size_t count;
} Drained;

// Takes up to `most` of the words that have come out and still wait.
Drained simulation_drain(Simulation *simulation, int drain, size_t most);
size_t simulation_drain_waiting(const Simulation *simulation, int drain);

// An exported variable on every tile of a region, laid out as a Blob's words are. The caller has checked that
// the region has it.
void simulation_get_variable(Simulation *simulation, uint32_t region, const char *name, uint16_t *words);
void simulation_set_variable(Simulation *simulation, uint32_t region, const char *name,
                             const uint16_t *words);

// ---- Snapshots

// Among ranks the first writes, and the others give NULL. A failed write shows in the stream's error flag.
void simulation_snapshot(Simulation *simulation, FILE *out);
// The bytes must last until the next restore or the close, since the run may have to go back to them. After
// an error the machine is at power-on. The ports are then just those of the snapshot. If it holds no profile,
// the cycles before it count as idle in one.
bool simulation_restore(Simulation *simulation, Snapshot snapshot);
bool snapshot_has_profile(Snapshot snapshot);

// ---- Bookmarks, for a lone simulation that `may_be_repeated`

// A cycle of this run. Unlike a snapshot it holds nothing of the host, whose deeds the simulation keeps and
// does again. A zeroed one is where the run began. The caller frees `bytes`.
typedef struct Bookmark {
  char *bytes;
  size_t length, played;
  uint64_t cycle;
} Bookmark;

Bookmark simulation_bookmark(Simulation *simulation);
// The bookmark and the traps, which may be NULL, must last unchanged until the next return or the close. The
// cycles from there on are logged and tended again, but no drain gives a word twice.
void simulation_return(Simulation *simulation, const Bookmark *bookmark, const Traps *traps);
