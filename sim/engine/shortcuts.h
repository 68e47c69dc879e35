// The fast engine's ways through the common instructions. Each must do just what core_step would, and leaves
// to core_step whatever is unusual: a warning, a fault, the register window.
#pragma once

#include "band.h"

typedef enum Shortcut {
  SHORTCUT_NONE,
  SHORTCUT_JUMP,
  SHORTCUT_LOOP16,
  SHORTCUT_WAIT,
  SHORTCUT_START,         // a microthread with a fixed plan
  SHORTCUT_BEGIN,         // a transfer on the main thread with a fixed plan
  SHORTCUT_BEGIN_CURSORS, // likewise with cursors, where a step has one element whatever they walk
  SHORTCUT_ELEMENT,       // plus the opcode of a scalar instruction
} Shortcut;

// Proves what it can about the op's operands and its plan, which may be NULL.
void shortcut_choose(const Program *program, Op *op, Plan *plan);

// Goes on from a step of the main thread at the core's clock, for as long as that thread is sure to keep the
// core. If it is in a transfer, no other thread may be. False if nothing came of it.
bool shortcut_run_main(Band *band, Core *core);
// For a core whose main thread waits for microthreads. True if the core has stalled.
bool shortcut_run_messages(Band *band, Core *core);
