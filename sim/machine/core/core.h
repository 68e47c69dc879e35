// A core: its state, and the rules by which it issues.
//
// A core has a *main thread*, which runs one task at a time, and microthreads, which each run one vector
// instruction. It makes one *step* at a time: it starts a task, runs a scalar instruction, or moves a
// transfer on by a few elements. The step is that of the first thread in turn that is *ready*, which means
// that the wavelets and the room that it needs are there. So an engine asks core_ready (transfer.h) of each
// of core_threads, and calls core_step for the one that wins.
#pragma once

#include "isa/element.h"
#include "isa/wavelet.h"
#include "machine/fabric/ring.h"

enum { MAIN_BIT = 1 << MAIN };

// A microthread's or the main thread's copies of what its instruction started from.
typedef struct Private {
  Described described[SLOT_S]; // these two are for an instruction with no plan of its own
  Plan *plan;
  uint16_t walks[SLOT_S][CURSOR_WORDS];
  uint32_t latch; // see Transfer.latched
} Private;

// The registers that many cores never touch.
typedef struct Registers {
  uint64_t clock, clock_since; // the cycle counter's value, and the cycle at which it had it
  uint64_t clock_sample;
  uint32_t filter_counts[QUEUE_COUNT];
  uint16_t joins[TASK_FIRST_NAMED]; // the arrivals that each task still expects
  uint16_t spare[QUEUE_COUNT];      // a word that came out of the input queue and is still to be read
  uint16_t held[QUEUE_COUNT];       // a word that waits for another to share its wavelet
  uint16_t input_words[QUEUE_COUNT][WINDOW_INPUT_WORDS], output_words[QUEUE_COUNT];
  uint16_t scratch[WINDOW_SCRATCH_WORDS], float_control, clock_control;
  uint8_t input_colors[QUEUE_COUNT]; // from input_words
  uint8_t sampled_words;             // those of the sample that one vector instruction has read
  bool wrote_routing;                // its routes or its queues' colors may differ from the image's
} Registers;

// The state that many cores never need. It is made at first use.
typedef struct Extras {
  Registers registers;
  Private *privates[THREAD_COUNT];
  Described *loaded;  // by Program.loaded_slot, less 1
  const Op **entries; // NULL until a `bind`
  uint64_t has_entry;
  uint8_t *warned; // NULL, or a bit for each instruction and kind of warning that has been given
  uint32_t logged;
  uint64_t free_since;                // when Core.free_at is LONG_AGO
  uint64_t ready_since[THREAD_COUNT]; // in a trace
} Extras;

struct Core {
  const Op *pc; // NULL between tasks
  uint16_t *memory;
  const Program *program;
  Time free_at, turn_end; // when its last step ended, and when the turn of that step's thread does
  uint16_t live;          // a bit for each thread that is in a transfer
  uint16_t joined;        // and for each that the main thread waits for
  uint16_t owned;         // the words of `memory`
  uint8_t first;          // the thread that is asked first
  uint8_t rounding;       // from float_control
  uint8_t spares, helds;  // a bit for each queue that has such a word
  uint16_t wait_address;  // of the last `wait`
  uint8_t last_task;
  bool faulted;
  uint8_t received_before; // a bit for each input queue that had been read when the core was restored
  uint32_t teardowns;      // the colors whose teardown has yet to activate its task
  uint32_t tile;
  Extras *extras;
  uint64_t activated, blocked; // a bit for each task
  Ring *inputs[QUEUE_COUNT];   // Band.no_input, until a wavelet can come
  Ring *outputs[QUEUE_COUNT];  // NULL until in use
  Transfer transfers[];        // by thread
};

// The words above the code. They follow the transfers, and are reached only with every check.
static inline uint16_t *core_high_memory(Core *core) {
  return (uint16_t *)(core->transfers + core->program->thread_count);
}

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
Core *core_new(Band *band, uint32_t tile, const Program *program);
Registers registers_at_power_on(const Program *program);
Extras *core_make_extras(Band *band, Core *core);
Private *core_private(Band *band, Core *core, int thread);
uint8_t core_input_color(const Core *core, uint8_t queue);
uint8_t core_output_color(const Core *core, uint8_t queue);
uint8_t core_input_for(const Core *core, uint8_t color);
// It is made if there is none yet.
Ring *core_input_ring(Band *band, Core *core, uint8_t queue);
void core_connect_output(Band *band, Core *core, uint8_t queue);
uint64_t core_free_since(const Band *band, const Core *core);

static inline Extras *core_extras(Band *band, Core *core) {
  return core->extras ? core->extras : core_make_extras(band, core);
}

static inline Registers *core_registers(Band *band, Core *core) {
  return &core_extras(band, core)->registers;
}

static inline bool core_has_received(const Core *core, uint8_t queue) {
  return core->received_before >> queue & 1 || ring_taken(core->inputs[queue]) > 0;
}

static inline uint16_t *core_register(const Core *core, unsigned number) {
  return core->memory + AT_REGISTERS + number;
}

// ---- task.c
// When a task can start if nothing more arrives, or NEVER.
Time core_task_time(const Band *band, const Core *core);
// The first instruction of the task that would start at `now`, or NULL.
const Op *core_next_entry(const Band *band, Core *core, Time now);
void core_start_task(const Step *step);
// Activates task 29 for the teardowns up to `now`.
void core_note_teardowns(const Band *band, Core *core, Time now);
// Makes a task start at `entry` from now on.
void core_bind(Band *band, Core *core, unsigned task, const Op *entry);
void core_arrive(Band *band, Core *core, unsigned task);
// The first instructions of the tasks that suspended threads are waiting for, by ID. Returns a bit for each.
uint64_t core_waiters(const Core *core, const Op *entries[TASK_COUNT]);
// Has each `await` test its condition again, since the host has written to the core's memory.
void core_wake_sleepers(Core *core);
// Goes on to the next instruction, or ends the task.
void core_go_on(const Step *step);

static inline uint64_t core_entries(const Core *core) {
  return core->extras ? core->extras->has_entry : core->program->has_entry;
}

static inline const Op *core_entry(const Core *core, int task) {
  return (core->extras && core->extras->entries ? core->extras->entries : core->program->entries)[task];
}

// Of some tasks, the first after the one that ran last.
static inline int core_next_in_turn(const Core *core, uint64_t tasks) {
  uint64_t after = tasks & ~(uint64_t)1 << core->last_task;
  return __builtin_ctzll(after ? after : tasks);
}

// Gives a task the wavelet that starts it.
static inline void core_receive_in_registers(const Core *core, uint32_t bits) {
  element_store(core_register(core, WAVELET_REGISTER), 2, bits);
  *core_register(core, INDEX_REGISTER) = bits_get(WAVELET_INDEX, bits);
}

// The input queues whose wavelets start tasks.
static inline unsigned core_dispatched(const Core *core) {
  return core->program->inputs & ~core->blocked;
}

// ---- instruction.c
// Makes a step of a thread that is ready. A probe, and the start of a transfer on the main thread, take no
// time: they leave `free_at` as it was.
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
  core->free_at = end;
}

static inline void core_occupy(const Band *band, Core *core, int thread, Time now, Time end) {
  core->turn_end = core_turn_end(band, core, thread, now);
  core_release(core, thread, end);
}
