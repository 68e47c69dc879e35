// Cutting at the sleep of an `await`.
//
// The thread unblocks a task and yields. Whatever may change its condition activates that task's ID, with a
// DO_WAKE. The task blocks itself again and goes back to the test. While the thread is not asleep the ID is
// blocked, so a DO_WAKE then does no harm: at worst, the next sleep ends at once, for one more test.
//
// Any code may activate these IDs at any time, so no other kind of task may ever have one. They have a pool
// of their own, which is given out from the last free ID down.
#include "tasks/cutter.h"

void cut_sleep(Cutter *cutter, const IrStmt *stmt) {
  Task *task = add_task(cutter, ON_WAKE, TASK_LAST_FREE - pool_borrow(cutter, POOL_SLEEPERS, stmt->at));
  task->status = STATUS_BLOCK;
  task->waits = stmt->forever ? RESTS_ON_CONDITION : WAITS_FOR_CONDITION;
  add_task_step(cutter, DO_BIND)->task = task;
  add_task_step(cutter, DO_UNBLOCK)->id = task->id;
  if (stmt->polls) add_task_step(cutter, DO_WAKE);
  add_task_step(cutter, DO_YIELD)->task = task;
  add_task_step(cutter, DO_BLOCK)->id = task->id;
}
