// The vectorizer. It is not optional, as the machine has only vector instructions for using a channel.
#pragma once

#include "ir/ir.h"

// Takes the program from LEVEL_STRUCTURED to LEVEL_VECTOR.
void vectorize(IrProgram *program);
