// The task form: a kernel once it has been cut into tasks.
//
// A PE has one core. The core runs one task at a time, from its start to its end, and an event starts each
// task. Beside the core, a microthread can run one vector instruction in the background, and signal a task
// when it is done. Tungsten's threads are built from those two things. A thread that must wait for a transfer
// launches it on a microthread and yields: its task ends, and the rest of its code is another task, which the
// end of the transfer starts. So the thread `x <- rx[]; y <- 1;` becomes
//
//   task main:    bind main.2; launch `x <- rx[]` on microthread 0; yield
//   task main.2:  y <- 1                 (starts when microthread 0 ends)
//
// A routine is the code of `main`, a function, a thread or a handler, as a tree of steps. A task is a place
// where the core can enter a routine: its top, or just after a yield. Branches and loops keep their
// structure, so a task may start in the middle of a loop's body. The machine knows a task by an ID, and has
// few, so tasks that are never awaited together share one. To bind a task is to point its ID at its code.
//
// Every decision about threads is in this form. Instruction selection only translates its steps.
#pragma once

#include "ir/ir.h"
#include "ir/level.h"

typedef struct TaskRoutine TaskRoutine;
typedef struct TaskStep TaskStep;

// What starts a task.
typedef enum TaskEvent {
  ON_POWER,        // power-on
  ON_FORK,         // a DO_ACTIVATE, by the thread that starts this one
  ON_TRANSFER_END, // the end of one launch
  ON_JOIN,         // the last of its `arrivals`, each the end of a launch or a DO_ARRIVE
  ON_MESSAGE,      // a wavelet on `socket`, while the socket's queue is unblocked
  ON_HANDLER_END,  // the end of a handler for `socket`, which jumps here, so it needs no ID
  ON_TEARDOWN,
  ON_WAKE, // a DO_WAKE, while it is unblocked: it tests the condition of an `await` again
} TaskEvent;

typedef struct Task {
  uint32_t index; // in the program's list
  TaskEvent event;
  int id;             // or NO_INDEX
  BlockStatus status; // of the ID at power-on
  TaskRoutine *routine;
  const IrChannel *socket;
  uint32_t arrivals;
  BlockWait waits;    // what it tells a report
  bool in_background; // it is part of a spawned thread
  Location at;
} Task;

// A transfer that is left running on a microthread.
typedef struct Launch {
  const IrStmt *transfer;
  int microthread;
  Task *signals; // the task that its end starts or arrives at; NULL if it never ends, or a DO_WAIT awaits it
} Launch;

typedef struct TaskSteps {
  VEC(TaskStep *) list;
  Location end; // the place that a jump or an exit after the last step is charged to
} TaskSteps;

// The first four carry out a statement of the IR.
typedef enum TaskStepKind {
  DO_STATEMENT,    // stmt, which has no blocks; a transfer holds the core until it is done
  DO_IF,           // stmt's condition, then body or otherwise
  DO_LOOP,         // body, as the IR_FOR or IR_LOOP stmt says; a constant range is not empty
  DO_CALL,         // stmt, as a call of callee
  DO_LAUNCH,       // launch
  DO_WAIT,         // holds the core until the `microthreads` have ended; stmt is the `parallel`
  DO_YIELD,        // ends the running task; the next step is the first of `task`
  DO_BIND,         // task
  DO_ACTIVATE,     // task
  DO_EXPECT,       // task, a join: sets its count of arrivals
  DO_ARRIVE,       // task, a join
  DO_BLOCK,        // id: holds back the events of that task ID
  DO_UNBLOCK,      // id
  DO_TAKE_WAVELET, // copies the wavelet that started the task to the temps of handler
  DO_WAKE,         // activates the ID of every ON_WAKE task
  DO_HOLD,         // blocks every ID but that of `task` and those of the background
  DO_RELEASE,      // unblocks those again
} TaskStepKind;

struct TaskStep {
  TaskStepKind kind;
  Location at;
  const IrStmt *stmt;
  TaskSteps body, otherwise;
  TaskRoutine *callee;
  Launch *launch;
  Task *task;
  uint32_t microthreads; // a bit for each
  int id;
  const IrHandler *handler;
  IrCues cues; // of the statements whose first step it is
};

typedef enum RoutineKind {
  ROUTINE_MAIN,
  ROUTINE_FUNCTION, // one that waits may have several, as its microthreads and IDs depend on its caller's
  ROUTINE_THREAD,   // an arm of a `parallel`, or a spawned thread, that needs tasks of its own
  ROUTINE_HANDLER,
  ROUTINE_REFUSAL, // reports plain data at a dispatch that has no handler for it
  ROUTINE_TEARDOWN,
} RoutineKind;

struct TaskRoutine {
  uint32_t index; // in the program's list
  RoutineKind kind;
  const char *name;     // need not be unique
  IrFunction *function; // whose temps and locals it uses
  Location at;
  const char *handler; // the one that it is part of, or NULL
  bool on_main_thread;
  Task *first;       // NULL for a function, which runs in its caller's task
  TaskSteps steps;   // `return` leads to their end
  TaskSteps closing; // and then these run
  // A thread's join, which its last step signals, or where a handler goes on. Without one, a thread never
  // ends and a handler stays armed.
  Task *after;
};

// Which other frames a function's locals may share their memory with.
typedef enum FrameKind {
  FRAME_BRIEF,      // no other task runs while it is live: with any but its callers' and the waiting ones
  FRAME_SEQUENTIAL, // it waits, but on the main thread: with those that the main thread has at other times
  FRAME_PRIVATE,    // with none
} FrameKind;

typedef struct TaskProgram {
  IrProgram *program;
  VEC(Task *) tasks;
  VEC(Launch *) launches;
  VEC(TaskRoutine *) routines; // each after those that it calls or binds, so `main` is last
  TaskRoutine *main, *teardown;
  FrameKind *frames;  // by function ID
  bool *shared_temps; // by temp ID: routines of several threads use it, so it must live in memory
  int sleepers;       // the ON_WAKE tasks have so many IDs, from TASK_LAST_FREE down
  bool cut_short;     // it has too many steps to fit in a PE, and the rest were left out
} TaskProgram;

// Takes a vectorized program. False after an error.
bool cut_into_tasks(IrProgram *program, TaskProgram *tasks);
void tasks_dump(const TaskProgram *tasks, Text *out);
Flaw tasks_verify(const TaskProgram *tasks);

// `main` is made last but read first; the rest follow in the order of the source.
static inline size_t listed_routine(size_t position, size_t count) {
  return (position ? position : count) - 1;
}
