// A kernel, decoded once for all of its tiles.
#pragma once

#include "image/kernel.h"
#include "isa/compute.h"

// A core's registers and predicates lie just below its memory, so that one offset can name any of them.
enum { AT_REGISTERS = -REGISTER_COUNT, AT_PREDICATES = AT_REGISTERS - 4, AT_ZERO = AT_REGISTERS - 1 };
enum { WORDS_BELOW_MEMORY = -AT_PREDICATES };

// Thread 0 is the main thread, and thread n + 1 is microthread n.
enum { MAIN = 0, THREAD_COUNT = MICROTHREAD_COUNT + 1, NO_QUEUE = QUEUE_COUNT };

// The words that an access should stay inside. Programs number them: 0 is anywhere, and n + 1 is symbol n.
typedef struct Bounds {
  int32_t low, high;
} Bounds;

// A descriptor register.
typedef struct Described {
  Descriptor descriptor;
  uint32_t bounds;
} Described;

typedef enum SideKind {
  SIDE_NONE,
  SIDE_VALUE,    // an immediate, or a copy of a register
  SIDE_REGISTER, // the register itself
  SIDE_VECTOR,   // a memory operand is one whose stride is 0
  SIDE_WALK,
  SIDE_CURSOR,
  SIDE_FIFO,
  SIDE_QUEUE,
} SideKind;

// One operand of a vector instruction.
typedef struct Side {
  uint8_t kind, words;
  bool is_proven; // every element is aligned and within `limits`, so they may be reached from `base`
  int16_t base, stride;
  uint16_t shape;
  int16_t at; // the register that it is, copies or adds to its base; or 0
  uint32_t bounds;
  Bounds limits;
} Side;

// A vector instruction under way.
typedef struct Transfer {
  const struct Plan *plan;
  uint32_t done, count;
  uint32_t values[SLOT_COUNT]; // each side's value, or the address of its first element or of its block
  uint8_t queues[SLOT_S];      // or NO_QUEUE; a cursor may turn out to have one
  uint8_t step_elements, step_cycles;
  uint8_t proven_walks; // a bit for each walk whose every element is aligned and within its limits
  bool latched;         // a and b have one source, and this element's a has been read from it
  bool regular; // a full step moves one whole wavelet on each queue, and nothing but memory can go wrong
} Transfer;

// A short copy between one queue and proven memory, or of a value to a queue.
typedef enum Message { MESSAGE_NONE, MESSAGE_IN, MESSAGE_OUT, MESSAGE_VALUE } Message;

// All that a vector instruction's descriptors settle about it.
typedef struct Plan {
  Transfer start;
  const struct Op *op;
  ElementLoop *loop;
  Side sides[SLOT_COUNT];
  uint8_t thread, packing, completion, task;
  uint8_t uses_registers; // a bit for each side that copies or adds one
  bool varies;            // its count, queues or rate are known only when it starts
  bool has_fifo;
  uint8_t message, message_queue;
  Rate rate, scattered_rate;
} Plan;

typedef enum OpClass { CLASS_SCALAR, CLASS_VECTOR, CLASS_COMMAND, CLASS_PROBE, CLASS_INVALID } OpClass;

// Where the fast engine finds a scalar operand: `at` words into the core's memory or the op's immediates.
typedef struct Direct {
  int16_t at;
  uint8_t is_immediate;
} Direct;

// An instruction or a probe. The next one in the program follows it.
typedef struct Op {
  uint16_t shortcut; // the fast engine's way through it: see engine/shortcuts.h
  uint8_t class;
  uint8_t cycles, skip_cycles; // for its last step, and when its guard fails or it does not branch
  uint8_t gap;                 // the part of those that the next instruction needs
  uint16_t guard_value;        // it runs if the word at `guard` is this
  int16_t guard;
  uint16_t address;
  uint8_t indexed; // a bit for each direct operand that adds a register to its address
  bool ends_task;
  uint8_t exchange_count, exchange_cycles; // the starts of a SHORTCUT_EXCHANGE; their time with the `wait`
  uint16_t exchange_threads;               // those that it and the rest of the exchange start
  uint8_t exchange_receives;               // how many at their end receive, each from its own queue
  Direct direct[SLOT_COUNT];
  uint16_t immediates[2 * SLOT_COUNT];
  const Plan *plan;        // unless one of its descriptors can be loaded, or is none
  const struct Op *target; // of a branch to a fixed address
  Instruction instruction;
  uint32_t bounds[SLOT_S];
  uint32_t probe;
  ElementLoop *loop;
} Op;

typedef struct Filter {
  bool present;
  uint32_t limit, maxpass, start;
} Filter;

typedef struct Program {
  const Kernel *kernel;
  uint32_t index;
  uint16_t code_address, memory_words; // the latter is what a core owns at first
  const Op *ops, *const *op_at;        // by (address - code_address) / 2; NULL inside an instruction
  const Op *entries[TASK_COUNT];
  uint64_t has_entry, activated, blocked; // a bit for each task, at power-on
  Described presets[DESCRIPTOR_REGISTERS];
  uint8_t loaded_slot[DESCRIPTOR_REGISTERS]; // 0, or 1 + where a core keeps a register that `ldt` can change
  uint8_t loaded_count, thread_count;
  const Bounds *bounds;
  const uint32_t *bounds_at; // by address below bounds_end: those of the cursor or descriptor there
  uint32_t bounds_end;
  const Bounds *cursor_limits; // by address below cursors_end; empty unless a cursor is declared there
  uint32_t cursors_end;
  uint8_t inputs, outputs; // a bit for each queue in use
  uint8_t trickles;        // and for each output queue that gets single wavelets from one microthread
  uint8_t input_colors[QUEUE_COUNT], output_colors[QUEUE_COUNT];
  Filter filters[QUEUE_COUNT];
  bool reroutes; // it has a variable or a preset in the routing registers
} Program;

void program_decode(Program *program, Arena *arena, const Machine *machine, const Kernel *kernel,
                    uint32_t index);
// NULL if no instruction starts there.
const Op *program_op_at(const Program *program, uint32_t address);
// The lowest queue in use that has the color, or NO_QUEUE.
uint8_t program_input_for(const Program *program, const uint8_t colors[QUEUE_COUNT], uint8_t color);

static inline uint32_t program_bounds_at(const Program *program, uint16_t address) {
  return address < program->bounds_end ? program->bounds_at[address] : 0;
}

// The part of some bounds that every core owns.
static inline Bounds program_limits(const Program *program, uint32_t bounds) {
  Bounds limits = program->bounds[bounds];
  if (limits.high > program->memory_words) limits.high = program->memory_words;
  return limits;
}

static inline bool opcode_divides(Opcode opcode) {
  return isa_ops[opcode].cost == COST_IDIV16 || isa_ops[opcode].cost == COST_IDIV32;
}

static inline bool is_routing_register(uint32_t address) {
  return address >= WINDOW_OUTPUT_QUEUES && address < WINDOW_SWITCHES_END && address != WINDOW_X &&
         address != WINDOW_Y;
}

// `described` has the register of each descriptor operand. False if one cannot serve where it stands.
bool plan_build(Plan *plan, const Program *program, const Machine *machine, const Op *op,
                const Described *const described[SLOT_S]);

// The first address and the stride of each side in memory, which fix a transfer's rate.
typedef struct Footing {
  bool in_memory;
  uint16_t address;
  int16_t stride;
} Footing;

// The register window is not part of the banked memory.
static inline bool sources_clash(const Machine *machine, int32_t a, int32_t b) {
  return a < MEMORY_WORDS && b < MEMORY_WORDS && ((a ^ b) & (machine->bank_period - 1)) == 0;
}

// Sets step_elements, step_cycles and regular, once the transfer's queues are known.
void plan_set_rate(Transfer *transfer, const Machine *machine, const Footing footings[SLOT_S]);
// Sets each op's cycles.
void program_time(const Program *program, Op *ops, size_t count, const Machine *machine);
