// What the parts of the pass that cuts code into tasks share. tasks.h defines its result and its words.
#pragma once

#include "ir/cues.h"
#include "ir/visit.h"
#include "tasks/tasks.h"

// What running some statements may do, callees included.
typedef struct Effects {
  bool waits;  // it can give way to other tasks
  bool starts; // it leaves something running: a spawned thread or an armed dispatch
  bool wakes;  // it may change what an `await` reads
} Effects;

// The microthreads, the task IDs, or the IDs of sleeping threads. pools.c explains how they are given out.
typedef struct NumberPool {
  int next;   // the first that is free here
  int peak;   // above all that the present thread has used
  int floor;  // above all that are never given back
  int needed; // above all that the program uses
  int limit;
  VEC(Location) holders; // by number
  Location blame;        // where the limit was first passed
} NumberPool;

enum { POOL_MICROTHREADS, POOL_TASKS, POOL_SLEEPERS, POOL_COUNT };

// A function's routine, and the circumstances that it was cut for.
typedef struct FunctionCut {
  TaskRoutine *routine;
  int first[POOL_COUNT], peak[POOL_COUNT];
  bool contended, in_background;
} FunctionCut;

typedef struct FunctionFacts {
  bool known, surveyed;
  Effects effects;
  VEC(FunctionCut) cuts;
} FunctionFacts;

// What all routines share.
typedef struct Cutting {
  TaskProgram *tasks;
  Arena *arena;
  FunctionFacts *functions; // by ID
  const void **first_users; // by temp ID: the first thread that was seen to use it
  NumberPool pools[POOL_COUNT];
  bool has_rivals;   // some task runs beside the main thread: a handler, or a spawned thread
  bool has_handlers; // a handler can start at any time
  bool must_hold;    // and some wait is THREADED_FOR_BACKGROUND, so it must hold them back
  int dispatches[QUEUE_COUNT];
  bool has_wavelet_handler[QUEUE_COUNT];
  size_t step_count;
} Cutting;

// The state of the pass at one point of one routine.
typedef struct Cutter {
  Cutting *shared;
  TaskRoutine *routine;
  TaskSteps *steps; // where the next one goes
  Location at;
  bool contended; // another task may need the core, so a threaded wait must give way
  bool repeats;   // it is inside a loop, here or in a caller
  bool in_background;
  bool has_woken; // the task in hand has woken the sleepers, and cannot end before the present statement does
  Location outer_parallel;
} Cutter;

// ---- survey.c

// How an arm of `parallel`, or a spawned thread, is run.
typedef enum ArmKind {
  ARM_TRANSFER, // it only waits in its last statement, which a microthread can finish alone
  ARM_COMPUTE,  // it never waits
  ARM_THREAD,   // it needs tasks of its own
} ArmKind;

// Finds the shared temps, the rivals and the dispatches, and which frames are brief.
void survey_program(Cutting *shared);
Effects function_effects(Cutting *shared, const IrFunction *function);
Effects statement_effects(Cutting *shared, IrStmt *stmt);
// True for a transfer that a microthread can finish with nothing left for its thread to do.
bool ends_alone(const Cutting *shared, IrStmt *stmt);
ArmKind arm_kind(Cutting *shared, const IrBlock *arm);
// The one ARM_THREAD that the thread which meets the `parallel` runs itself, or NULL.
const IrBlock *inherited_arm(Cutting *shared, const IrStmt *parallel);

// ---- build.c

// Starts a routine in the circumstances of `parent`.
Cutter begin_routine(const Cutter *parent, RoutineKind kind, IrFunction *function, const char *name,
                     Location at);
// Ends the routine's steps, and goes on with its closing ones.
void begin_closing(Cutter *cutter);
TaskRoutine *finish_routine(Cutter *cutter);
// A task of the present routine.
Task *add_task(Cutter *cutter, TaskEvent event, int id);
TaskStep *add_task_step(Cutter *cutter, TaskStepKind kind);

// ---- cut.c

void cut_statements(Cutter *cutter, IrStmt *const *statements, size_t count);
// Gives the statement's cues to the step at that position, which is its first.
void cue_step(const Cutter *cutter, const IrStmt *stmt, size_t position);
void cut_block(Cutter *cutter, const IrBlock *block);

// ---- forks.c

void cut_vector(Cutter *cutter, const IrStmt *stmt);
void cut_parallel(Cutter *cutter, const IrStmt *stmt);
void cut_spawn(Cutter *cutter, const IrStmt *stmt);

// ---- sleeps.c

void cut_sleep(Cutter *cutter, const IrStmt *stmt);

// ---- handlers.c

void cut_dispatch(Cutter *cutter, const IrStmt *stmt);
TaskRoutine *cut_teardown(const Cutter *root, IrFunction *function);

// ---- pools.c

typedef struct PoolMark {
  int next[POOL_COUNT], peak[POOL_COUNT];
} PoolMark;

// The first free number, which stays free for whatever runs after its holder has ended.
int pool_borrow(Cutter *cutter, int pool, Location at);
// Between these two, each `pools_keep` puts what follows above all that came before it.
PoolMark pools_open(Cutting *shared);
void pools_keep(Cutting *shared);
void pools_close(Cutting *shared, PoolMark mark);
// Between these two stands what never ends, and so never gives its numbers back.
// With `apart`, its numbers are some that no other code has had.
PoolMark pools_open_lasting(const Cutter *cutter, bool apart);
void pools_close_lasting(Cutting *shared, PoolMark mark);
// False after an error.
bool pools_check(const Cutting *shared);
