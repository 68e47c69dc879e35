// The machine's sizes, task IDs and timing. The tests check docs/machine.md against them.
#pragma once

#include "isa/isa.h"

enum {
  MEMORY_WORDS = 24576,
  BANK_COUNT = 8,
  REGISTER_COUNT = 16,
  PREDICATE_COUNT = 3,
  DESCRIPTOR_REGISTERS = 48,
  QUEUE_COUNT = 8,
  MICROTHREAD_COUNT = 13,
  COLOR_COUNT = 24,
  SWITCH_POSITIONS = 4,
};

// A fabric has at most the tiles of a wafer, but may be longer and thinner. A coordinate fits an `xp`.
enum {
  WAFER_WIDTH = 1024,
  WAFER_HEIGHT = 1280,
  FABRIC_MAX_TILES = WAFER_WIDTH * WAFER_HEIGHT,
  FABRIC_MAX_SIDE = INT16_MAX,
  FABRIC_MAX_COORDINATE = INT16_MAX,
};

static inline bool fabric_size_fits(int64_t width, int64_t height) {
  return width <= FABRIC_MAX_SIDE && height <= FABRIC_MAX_SIDE && width * height <= FABRIC_MAX_TILES;
}

enum {
  TASK_MAIN = 8,
  TASK_FIRST_FREE = 9,
  TASK_LAST_FREE = 28,
  TASK_TEARDOWN = 29,
  TASK_FIRST_NAMED = 32,
  TASK_COUNT = 64
};

// A step of a vector instruction on contiguous memory handles `elements` and takes `cycles`, or
// `clash_cycles` if its two sources start in one bank.
typedef struct Rate {
  uint8_t elements, cycles, clash_cycles;
} Rate;

// A buffer's timing. A wavelet can leave `latency` after it was put in, and its slot can be filled again
// `credit` after that. Their sum is at most the buffer's depth, so that a stream runs at full rate.
typedef struct Delay {
  uint8_t latency, credit;
} Delay;

// One generation of the machine. Times are in cycles.
typedef struct Machine {
  const char *name;
  uint8_t input_queue_depth[QUEUE_COUNT], output_queue_depth, port_depth;
  Delay ramp_out, hop, ramp_in; // core to router, router to router, and router to core
  uint8_t turn_steps;           // how long a thread keeps the core while others are ready
  uint8_t bank_period;          // sources clash if their addresses are equal modulo this power of two
  uint8_t task_start, microthread_start;
  uint8_t descriptor_load, float_dependence;
  uint8_t store_to_walk; // from the start of a store through a descriptor until a descriptor can read it
  uint8_t index_delay;   // from setting the index register until an address can use it
  uint8_t jump, call;    // with no guard, to a fixed address
  uint8_t branch_taken, branch_not_taken;
  // The hardware has none of these, so each costs what the instructions that do its work there cost.
  uint8_t memory_operand; // a scalar's load or store
  uint8_t choice;         // a comparison that gives a number, or a `select`
  uint8_t loop_taken, loop_not_taken;
  uint8_t awaited; // for each microthread of a `wait`: a task that its end starts, and that passes it on
  uint8_t
      counted_arrival; // at a join of more than two: load the count, lower it, store it, test it, activate
  Rate rates[COST_CLASS_COUNT];
} Machine;

// NULL or "" gives the default, `sdr`; an unknown name gives NULL.
const Machine *machine_find(const char *name);
