// Reads commands until the input ends or one says to quit. A command that fails is said, and the next is
// read.
#pragma once

#include "debugger.h"

// With editing, history and completion. Ctrl-C pauses a run.
void console_on_terminal(Debugger *debugger);
void console_on_script(Debugger *debugger, FILE *in);
