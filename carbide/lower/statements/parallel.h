// `parallel`: each child is a thread.
#pragma once

#include "lower/context.h"

void lower_parallel(Lower *lower, AstNode *node);
