// The vectorizer. It is not optional, as the machine has only vector instructions for using a channel.
#pragma once

#include "ir/ir.h"

// Turns a search for the largest or the least value into a loop of `max` or `min`.
void find_extremes(IrProgram *program);
// Has two nested loops change places, where that gives better vector instructions.
void interchange_loops(IrProgram *program);
// Takes the program from LEVEL_STRUCTURED to LEVEL_VECTOR.
void vectorize(IrProgram *program);
// Whether the body of each IR_SPAWN will become one instruction, which a microthread can run alone.
bool are_single_transfers(IrProgram *program, IrBlock spawns);
