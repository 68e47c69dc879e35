// The passes that settle what a kernel's threads mean. They always run.
#pragma once

#include "ir/visit.h"

// Keeps each call whole where threads share a socket, and lets other tasks run while a handler awaits its
// arguments.
void settle_messages(IrProgram *program);
// Starts the transfer that drains each outbox.
void drain_outboxes(IrProgram *program);
// Moves to memory each temp that one thread assigns while another can see it. Later passes rely on this.
void share_temps(IrProgram *program);
// Marks the objects that the condition of an `await` may read.
void find_awaited(IrProgram *program);
// Finds which objects one thread may write while another runs. `others_may_write` has the answer for a loop.
void find_writers(IrProgram *program);
bool others_may_write(const IrStmt *loop, const IrObject *object);
// Makes each wait that holds the core give way to the background, if a transfer there needs the core.
void give_way_to_background(IrProgram *program);
