// The fast engine's ways through the common instructions. Each must do just what core_step would, and leaves
// to core_step whatever is unusual: a warning, a fault, the register window.
#pragma once

#include "band.h"

// The scalar instructions that have code of their own.
// clang-format off
#define EACH_COMMON_OPCODE(X)                                                                                \
  X(MOV16) X(ADD16) X(SUB16) X(IMUL16) X(AND16) X(OR16) X(XOR16) X(SLL16) X(SLR16) X(SAR16) X(EQ16) X(NE16)  \
  X(LT16) X(LTE16) X(SELECT16) X(MOV32) X(ADD32) X(SUB32) X(IMUL32) X(AND32) X(XOR32) X(SELECT32) X(MERGE32) \
  X(FADDS) X(FSUBS) X(FMULS) X(FMACS) X(FMSS) X(FDPS) X(FLTS)
// clang-format on

typedef enum Shortcut {
  SHORTCUT_NONE,
  SHORTCUT_JUMP,
  SHORTCUT_RETURN, // a jump to an address in a register or in memory
  SHORTCUT_CALL,
  SHORTCUT_LOOP16,
  SHORTCUT_LOOP32,
  SHORTCUT_BLOCK,
  SHORTCUT_UNBLOCK,
  SHORTCUT_ACTIVATE,
  SHORTCUT_WAIT,
  SHORTCUT_START,         // a microthread with a fixed plan
  SHORTCUT_EXCHANGE,      // the first of a row of those that each move one wavelet, followed by their `wait`
  SHORTCUT_BEGIN,         // a transfer on the main thread with a fixed plan
  SHORTCUT_BEGIN_CURSORS, // likewise with cursors, where a step has one element whatever they walk
  SHORTCUT_ELEMENT,       // any other scalar instruction
#define COMMON_SHORTCUT(name) SHORTCUT_##name,
  EACH_COMMON_OPCODE(COMMON_SHORTCUT)
} Shortcut;

// Proves what it can about the op's operands and its plan, which may be NULL.
void shortcut_choose(const Program *program, Op *op, Plan *plan);

// Follows shortcut_choose and program_time.
void shortcut_find_exchanges(Op *ops, size_t count, const Machine *machine);

// Goes on from a step of the main thread at the core's clock, for as long as that thread is sure to keep the
// core. If it is in a transfer, no other thread may be. False if nothing came of it.
bool shortcut_run_main(Band *band, Core *core);
// Runs a SHORTCUT_EXCHANGE on a core with no microthread, as far as its threads go in order with no pause.
// Returns when that ends, having set the core's turn_end and, in `first`, the thread that made the last step.
Time shortcut_exchange(Band *band, Core *core, const Op *first, Time now);
// Gives a core that gathers the transfers that it would have by the book.
void shortcut_stop_gathering(Band *band, Core *core);
// Both are true if the core has stalled. The first is for a core that gathers, and the second for any whose
// main thread waits for microthreads.
bool shortcut_gather(Band *band, Core *core);
bool shortcut_run_messages(Band *band, Core *core);
