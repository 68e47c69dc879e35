// A core: its state, and the rules by which it issues. Both engines run it through core_ready and core_step.
#pragma once

#include "fabric/ring.h"
#include "isa/element.h"

enum { SCRATCH_WORDS = WINDOW_END - WINDOW_SCRATCH, MAIN_BIT = 1 << MAIN };

// A microthread's or the main thread's copies of what its instruction started from.
typedef struct Private {
  Plan plan;
  uint16_t walks[SLOT_S][CURSOR_WORDS];
  uint32_t latch; // see Transfer.latched
} Private;

// The state that many cores never need. It is made at first use.
typedef struct Extras {
  Private *privates[THREAD_COUNT];
  Described *loaded;  // by Program.loaded_slot, less 1
  const Op **entries; // NULL until a `bind`
  uint64_t has_entry;
  uint16_t joins[TASK_FIRST_NAMED];
  uint16_t spare[QUEUE_COUNT]; // a word that came out of the input queue and is still to be read
  uint16_t held[QUEUE_COUNT];  // a word that waits for another to share its wavelet
  uint32_t filter_counts[QUEUE_COUNT];
  uint16_t input_registers[QUEUE_COUNT][2], output_registers[QUEUE_COUNT];
  uint8_t input_colors[QUEUE_COUNT];
  uint16_t scratch[SCRATCH_WORDS], float_control, clock_control;
  uint64_t clock, clock_since; // the cycle counter's value, and the cycle at which it had it
  uint64_t clock_sample;
  uint8_t sampled_words; // those of the sample that one vector instruction has read
  uint8_t *warned;       // a bit for each instruction and kind of warning
  uint32_t logged;
  uint64_t free_since;                // when Core.free_at is LONG_AGO
  uint64_t ready_since[THREAD_COUNT]; // in a trace
} Extras;

struct Core {
  Actor actor;
  const Op *pc; // NULL between tasks
  uint16_t *memory;
  const Program *program;
  Time free_at, turn_end; // when its last step ended, and when the turn of that step's thread does
  uint16_t live;          // a bit for each thread that is in a transfer
  uint16_t joined;        // and for each that the main thread waits for
  uint16_t owned;         // the words of `memory`
  uint8_t first;          // the thread that is asked first
  uint8_t rounding;
  uint8_t spares, helds; // a bit for each queue
  uint16_t wait_address; // of the last `wait`
  uint8_t last_task;
  bool faulted;
  bool holds_router; // see Router.hold
  uint8_t gathers;   // its microthreads are this many receives that end an exchange, and have no Transfer yet
  uint32_t teardowns; // the colors whose teardown has yet to activate its task
  uint32_t tile;
  Extras *extras;
  uint64_t activated, blocked;
  Ring *inputs[QUEUE_COUNT];  // one with no capacity, until a wavelet can come
  Ring *outputs[QUEUE_COUNT]; // NULL until in use
  Transfer transfers[];       // by thread
};

// One thread's use of the core in one cycle.
typedef struct Step {
  Band *band;
  Core *core;
  const Op *op; // NULL when a task starts
  Time now;
  int thread;
} Step;

// ---- core.c
size_t core_bytes(const Program *program);
Core *core_new(Band *band, uint32_t tile, const Program *program, Ring *no_input);
Extras *core_make_extras(Band *band, Core *core);
Private *core_private(Band *band, Core *core, int thread);
uint8_t core_input_color(const Core *core, uint8_t queue);
uint8_t core_output_color(const Core *core, uint8_t queue);
uint8_t core_input_for(const Core *core, uint8_t color);
void core_attach_input(Core *core, uint8_t queue, Ring *ring);
void core_connect_output(Band *band, Core *core, uint8_t queue);
uint64_t core_free_since(const Band *band, const Core *core);

static inline Extras *core_extras(Band *band, Core *core) {
  return core->extras ? core->extras : core_make_extras(band, core);
}

static inline uint16_t *core_register(const Core *core, unsigned number) {
  return core->memory + AT_REGISTERS + number;
}

// ---- task.c
// When a task can start, as far as is known; or NEVER.
Time core_task_time(const Band *band, const Core *core);
// The first instruction of the task that would start at `now`, or NULL.
const Op *core_next_entry(const Band *band, Core *core, Time now);
void core_start_task(const Step *step);
// Activates task 29 for the teardowns up to `now`.
void core_note_teardowns(const Band *band, Core *core, Time now);
void core_arrive(Band *band, Core *core, unsigned task);
// Goes on to the next instruction, or ends the task.
void core_go_on(const Step *step);

static inline uint64_t core_entries(const Core *core) {
  return core->extras ? core->extras->has_entry : core->program->has_entry;
}

// The input queues whose wavelets start tasks.
static inline unsigned core_dispatched(const Core *core) {
  return core->program->inputs & ~core->blocked;
}

// ---- instruction.c
// Makes a step of a thread that is ready. A probe, and the start of a transfer on the main thread, take no
// time: they leave the core's clock at `now`.
void core_step(Band *band, Core *core, int thread, Time now);
// The output queue in which the main thread's next instruction needs room, or NO_QUEUE.
uint8_t core_command_queue(const Core *core);

// ---- probe.c
void probe_run(const Step *step);

// The threads that may have a step to make. They are asked in turn, from `first` up and then from 0.
static inline unsigned core_threads(const Core *core) {
  return core->joined ? core->live : core->live | MAIN_BIT;
}

static inline int core_first_of(const Core *core, unsigned threads) {
  unsigned from_first = threads & ~0U << core->first;
  return __builtin_ctz(from_first ? from_first : threads);
}

// When the turn ends of a thread that makes a step at `now`. It may be one that the thread already has.
static inline Time core_turn_end(const Band *band, const Core *core, int thread, Time now) {
  bool goes_on = thread == core->first && core->turn_end > core->free_at && core->live > MAIN_BIT;
  return goes_on ? core->turn_end : now + band->machine->turn_steps;
}

// Follows the thread's steps, the last of which ends at `end`.
static inline void core_release(Core *core, int thread, Time end) {
  core->first = (uint8_t)(end < core->turn_end ? thread : thread + 1);
  core->actor.clock = core->free_at = end;
}

static inline void core_occupy(const Band *band, Core *core, int thread, Time now, Time end) {
  core->turn_end = core_turn_end(band, core, thread, now);
  core_release(core, thread, end);
}
