// The passes that settle what a kernel's threads mean. They always run, before any optimization.
#pragma once

#include "ir/visit.h"

// Puts every wait on a microthread, if a background transfer may need the core and no handler can take it.
void give_way_to_background(IrProgram *program);
// Moves to memory each temp that one thread assigns while another can see it. Later passes rely on this.
void share_temps(IrProgram *program);
