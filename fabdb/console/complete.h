// What could stand at the end of a line that is being typed.
#pragma once

#include "debugger.h"

// `before` is the line up to the word, and `start` what has been typed of that. The results are whole words,
// and live in the debugger's scratch.
Strings complete_word(Debugger *debugger, const char *before, const char *start);
