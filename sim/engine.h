// What a simulation asks of an engine. An engine owns this process's bands of the machine, and moves them on
// in time. Between two calls the bands are *level*: everything before some cycle has happened and nothing
// after it, so they can be read as the machine at that cycle. The one exception is their rings, which an
// engine may merge or copy, and so lists itself.
//
// Among ranks, every rank makes the same calls in the same order, and gets the same answers.
#pragma once

#include "machine/fabric/buffer.h"
#include "ranks.h"

typedef struct Engine Engine;

typedef struct EngineSetup {
  const Layout *layout;
  const Observer *observer;
  const Ranks *ranks; // or NULL
  int threads;        // the most to use, or 0 to choose
} EngineSetup;

// An engine may take a risk, and find later that its bands are no longer the machine.
typedef enum Standing {
  STANDING_SOUND,
  STANDING_SPOILT,   // it must be loaded again, and will then take more care
  STANDING_DEFEATED, // likewise, but it knows of no more care to take, so another engine must do the run
} Standing;

typedef struct Advance {
  Standing standing;
  Time fault; // the first, or NEVER; if the bands are sound, they stand just after it
  Time next;  // the first time at which something more will happen, or NEVER
} Advance;

typedef struct EngineMethods {
  const char *name;
  // Makes the bands afresh, with band_load.
  void (*load)(Engine *engine, bool with_data);
  // Follows `load` and the restoring of the cores and routers. It gets the buffers of every rank.
  Standing (*put_buffers)(Engine *engine, Buffers buffers);
  // Makes the cycles from `from` up to `limit`. Nothing is left to do before `from`.
  Advance (*advance)(Engine *engine, Time from, Time limit);
  // When nothing more will happen: the time just after this process's last step or move.
  Time (*last_activity)(Engine *engine);
  // Moves the epoch on. The host may then change the machine from the new epoch on, even if the last
  // `advance` had a later limit.
  void (*rebase)(Engine *engine, Time by);
  // NULL, or precedes each reading of the cores' memory.
  void (*catch_up)(Engine *engine);
  // Precedes each reading of anything else in the cores and routers, and may stand for `catch_up` too.
  void (*each_buffer)(Engine *engine, Time now, const BufferVisitor *visitor);
  // NULL, or adds how often this process has taken each of the engine's shortcuts.
  void (*count_shortcuts)(const Engine *engine, Arena *arena, ShortcutCounts *counts);
  void (*close)(Engine *engine);
} EngineMethods;

struct Engine {
  const EngineMethods *methods;
  EngineSetup setup;
  uint32_t first_tile, end_tile; // this process's share
  Bands bands;                   // one for each thread
  bool may_spoil;
  bool wants_one_thread; // its threads have lost more at their meetings than they have gained
  Time window;           // the cycles that one `advance` should make
  Time longest_window;   // and the most that it may
};

// Both are still to be loaded.
Engine *reference_engine_open(Arena *arena, EngineSetup setup);
Engine *fast_engine_open(Arena *arena, EngineSetup setup);
