// A *dash* is a whole vector instruction of the main thread, made in one go and with no Transfer. Most vector
// instructions of real programs have a few elements, so that starting one costs more than its work. A dash
// settles all that it can when the kernel is loaded. It runs only if the thread is alone, and every wavelet
// and free slot that it needs is known. Otherwise the instruction starts as any other does, and goes by trains.
#pragma once

#include "fast/cores/code.h"

enum { LONGEST_DASH_WITH_QUEUE = 16 };

typedef enum Reach {
  REACH_FIXED,   // a register, or proven memory
  REACH_VALUE,   // an immediate, or no operand at all
  REACH_INDEXED, // memory, from an address that adds a register
  REACH_CURSOR,  // which may turn out to be a queue
  REACH_QUEUE,
} Reach;

typedef struct DashSide {
  uint8_t reach;
  uint8_t queue;
  int16_t at, stride; // of its first element, or of its cursor
  int16_t index;      // the register that it adds
  uint16_t low, span; // the sum may be from `low` to `low + span`
  uint16_t value[2];
} DashSide;

// What one returns in place of the time at which it ends.
enum { DASH_DECLINED = -1, DASH_STALLED = -2 };

typedef struct FastBand FastBand;
typedef struct Core Core;
typedef Time DashRun(FastBand *fast, Core *core, const FastOp *op, Time now);

struct Dash {
  DashRun *run[2]; // on any host, and on a wide one when floats round to nearest
  DashSide sides[SLOT_S];
  uint16_t count;
  bool is_sum;      // it accumulates in one place, which no source can reach
  bool takes_steps; // it may use a queue: each step would have one element, and take one cycle but for a clash
  bool may_clash;   // both sources may be in memory, and their banks matter
  // Its time with no queue, by whether a cursor's stride scatters the elements, and whether the sources clash.
  Time cycles[2][2];
};

// NULL if the op, which has a plan, can never be one.
const Dash *dash_study(Arena *arena, const Machine *machine, const Program *program, const FastProgram *fast,
                       const FastOp *op);
DashRun *dash_runner(Opcode opcode, bool is_wide);
