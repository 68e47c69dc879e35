// The fast engine's ways through the common instructions. Each must do just what core_step would, and leaves
// to core_step whatever is unusual: a warning, a fault, the register window.
#pragma once

#include "band.h"

typedef enum Shortcut {
  SHORTCUT_NONE,
  SHORTCUT_JUMP,
  SHORTCUT_LOOP16,
  SHORTCUT_WAIT,
  SHORTCUT_START,   // a microthread with a fixed plan
  SHORTCUT_BEGIN,   // a transfer on the main thread with a fixed plan
  SHORTCUT_ELEMENT, // plus the opcode of a scalar instruction
} Shortcut;

void shortcut_choose(const Program *program, Op *op);

// Both go on from a step that is due at `now`, for as long as the thread is sure to keep the core.
// Both are false if they made no step.
bool shortcut_run_main(Band *band, Core *core, Time now);
bool shortcut_run_train(Band *band, Core *core, int thread, Time now);
