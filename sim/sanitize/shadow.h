// What the files of this folder share.
//
// The sanitizer follows each step of each core, and keeps what it learns in the core's *shadow*, which the
// machine never reads. It has two sources. As the band's witness (machine/witness.h), it sees each load,
// computation and store. And the kernel's cues (image/cue.h) tell it what the source meant; a *guide* is one
// kernel's cues, arranged for quick look-up. A kernel without cues gets the checks that need none.
//
//   sanitizer.c   follows the steps, and records findings
//   guide.c       makes the guides
//   cues.c        runs cues, and checks indexes
//   values.c      follows values that are unset or not finite
//   races.c       finds accesses that have no order
#pragma once

#include "base/table.h"
#include "machine/core/core.h"
#include "machine/witness.h"

// What is known of one instruction.
typedef struct Station {
  uint32_t first_cue, end_cue;
  int32_t lines[SLOT_S]; // the number of each slot's CUE_LINE, or NO_INDEX
  uint16_t thread;
  uint16_t function_thread; // where a function starts: the number that its own code has, outside its forks
  bool copies, in_library;
} Station;

// What a variable's accesses mean for races.
typedef enum Exposure { EXPOSURE_NONE, EXPOSURE_LOCAL, EXPOSURE_GLOBAL, EXPOSURE_SIGNAL } Exposure;

typedef struct Guide {
  Station *stations;  // by program_place
  uint8_t *exposures; // by the index into Program.bounds
  uint8_t *globals;   // by address below MEMORY_WORDS: the exposure of any top-level variable there
  const Cue **forks;  // by thread: the cue that starts it, or NULL
  uint32_t *stack;    // room to evaluate a cue in
  uint32_t kept_count, thread_count;
} Guide;

// A value that a cue has computed.
typedef struct Kept {
  uint32_t bits;
  bool is_known;
} Kept;

// values.c defines it. 0 is none.
typedef uint16_t Doubt;

typedef struct Values {
  Doubt *doubts; // NULL until there is one; by address, with the registers below 0 as in Core.memory
  VEC(Event) findings;
  Table known; // finds one of those by its cause
  // The element that is being computed.
  Doubt loaded[SLOT_S], copied[2], result;
  // The call of the library that is under way.
  int32_t call;
  bool call_met_nonfinite;
} Values;

// A cycle plus 1, so that 0 is before everything.
typedef uint64_t Stamp;

// A thread of the source.
typedef struct Strand {
  Stamp began;
  Stamp ordered;   // all accesses up to this come before its next one
  uint16_t parent; // for a function's number: the thread that called it last
} Strand;

// An access to a word.
typedef struct Touch {
  Stamp stamp; // 0 if there has been none
  uint16_t instruction, thread;
  uint16_t local;      // its index into Program.bounds, since locals that are never live together share words
  uint8_t microthread; // or MAIN
} Touch;

typedef struct Races {
  Touch now;                  // what those of the step in hand have in common
  bool is_alone;              // no other thread can be concurrent with that step
  struct WordHistory **pages; // NULL until an access is recorded
  Strand *strands;            // by thread
  Stamp launched[THREAD_COUNT];
  uint16_t owners[THREAD_COUNT]; // the thread that launched each microthread
  Stamp last_send, last_command, task_began;
  Stamp horizon; // the latest time at which any wavelet that it has received was sent
  bool has_background;
} Races;

typedef struct CoreShadow {
  const Guide *guide;
  // Those of the step in hand. Only a transfer has sides.
  const Station *station;
  const Side *sides;
  const Op *begun; // the main thread's instruction, once its first cues have run
  bool jumped_back;
  Kept *kept;
  uint8_t *found; // NULL, or a bit for each finding that has been recorded
  Values values;
  Races races;
} CoreShadow;

static inline const Station *station_of(const CoreShadow *shadow, const Program *program, const Op *op) {
  return &shadow->guide->stations[program_place(program, op)];
}

static inline int32_t cue_number(const Step *step, const Cue *cue) {
  return (int32_t)(cue - step->core->program->kernel->cues.items);
}

static inline SideKind side_kind(const CoreShadow *shadow, Slot slot) {
  return shadow->sides ? (SideKind)shadow->sides[slot].kind : SIDE_NONE;
}

// ---- sanitizer.c
// Records a placed event, unless the tile has one of that kind for that instruction or cue.
void record_finding(const Step *step, CoreShadow *shadow, Event event);

// ---- guide.c
const Guide *guide_new(Arena *arena, const Program *program);

// ---- cues.c
// Runs the cues of the step's instruction: those before it, or those after it.
void cues_run(const Step *step, CoreShadow *shadow, bool after);

// ---- values.c
// `address` is below 0 for a register.
void values_unset(const Step *step, CoreShadow *shadow, const Cue *cue, int32_t address, uint32_t words);
void values_begin_task(CoreShadow *shadow);
// Before any instruction of the main thread or a probe, and after the start of a transfer that has elements.
void values_begin_instruction(const Step *step, CoreShadow *shadow);
void values_begin_transfer(const Step *step, CoreShadow *shadow, const Plan *plan);
void values_load(const Step *step, CoreShadow *shadow, Access access);
// `sources` is by slot, and has the old d if the instruction reads it.
void values_compute(const Step *step, CoreShadow *shadow, const uint32_t sources[SLOT_COUNT],
                    uint32_t result);
void values_store(const Step *step, CoreShadow *shadow, Access access);

// ---- races.c
void races_fork(const Step *step, CoreShadow *shadow, uint32_t parent, uint32_t first, uint32_t count);
void races_begin_step(const Step *step, CoreShadow *shadow);
void races_begin_task(const Step *step, CoreShadow *shadow);
// After the step that called a function, or that launched that microthread.
void races_call(const Step *step, CoreShadow *shadow);
void races_launch(const Step *step, CoreShadow *shadow, int microthread);
void races_access(const Step *step, CoreShadow *shadow, Access access, bool writes);
uint64_t races_send(const Step *step, CoreShadow *shadow, bool is_command);
void races_receive(const Step *step, CoreShadow *shadow, uint64_t identity);
