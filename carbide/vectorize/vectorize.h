// The vectorizer. It is not optional, as the machine has only vector instructions for using a channel.
#pragma once

#include "ir/ir.h"

// Takes the program from LEVEL_STRUCTURED to LEVEL_VECTOR.
void vectorize(IrProgram *program);
// Whether the body of a spawned thread will become one instruction, which a microthread can run alone.
bool is_one_transfer(IrProgram *program, const IrBlock *body);
