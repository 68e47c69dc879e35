// Estimates of how many cycles code takes, for choosing between two forms of a loop.
#pragma once

#include "vectorize/plan.h"

// With each loop in it as vector instructions, where it can and will be.
double block_cycles(Vectorizer *vectorizer, const IrBlock *block);
