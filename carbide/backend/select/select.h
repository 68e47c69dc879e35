// Instruction selection: flattens statements into routines, and cuts those into tasks where they wait.
#pragma once

#include "backend/passes.h"
#include "base/table.h"
#include "ir/visit.h"

// What running some statements may do, callees included.
typedef struct Effects {
  bool waits;  // it can give way to other tasks
  bool starts; // it leaves something running: a spawned thread or an armed dispatch
} Effects;

// Microthreads and task IDs are numbered like a stack: what runs in sequence reuses a number, and what runs
// side by side takes the numbers above.
typedef struct Pool {
  int next;   // the first that is free here
  int peak;   // above all that the present thread has used
  int floor;  // above all that are never given back
  int needed; // above all that the program uses
  int limit;
  VEC(Location) holders; // by number
  Location blame;        // where the limit was first passed
} Pool;

enum { POOL_MICROTHREADS, POOL_TASKS, POOL_COUNT };

// A selected function. One that uses the pools has an instance for each state that they are in at its calls.
typedef struct Instance {
  Routine *routine;
  int first[POOL_COUNT], peak[POOL_COUNT];
  bool contended;
  const char *handler;
  VEC(IrObject *) params;
  IrObject *result;
} Instance;

typedef struct FunctionFacts {
  bool known, surveyed;
  Effects effects;
  VEC(Instance *) instances;
} FunctionFacts;

typedef struct TempFacts {
  const void *thread; // the first that was seen to use it
  bool shared;        // another uses it too, so it lives in `home`
  IrObject *home;
  Routine *routine; // the one that `reg` belongs to
  Reg *reg;
} TempFacts;

// What all routines share.
typedef struct Selection {
  Backend *backend;
  FunctionFacts *functions; // each by ID
  TempFacts *temps;
  IrObject **channel_states;
  Table shapes;
  Pool pools[POOL_COUNT];
  bool has_rivals; // some task runs beside the main thread: a handler, or a spawned thread
  int dispatches[QUEUE_COUNT];
  bool has_wavelet_handler[QUEUE_COUNT];
} Selection;

typedef struct SelectedLoop {
  Block *latch, *exit;
  Reg *counter;   // of the turns left, or NULL
  uint32_t turns; // if constant, else 0
  Reg *total;     // a 16-bit counter's first value, if that is not constant; only reports read it
} SelectedLoop;

// The state of selection at one point of one routine.
typedef struct Selector {
  Selection *shared;
  Backend *backend;
  Routine *routine;
  Block *block;
  Location at;
  double weight;
  InstrRole role;
  const SelectedLoop *loop;
  Reg *index_register;
  Block *epilogue; // where `return` goes
  IrObject *result;
  bool contended; // another task may need the core, so a threaded wait must give way
  bool repeats;   // it is inside a loop, here or in a caller
  const char *handler;
  Location outer_parallel;
} Selector;

// How a vector instruction runs.
typedef struct Launch {
  int microthread; // or MAIN_THREAD
  Completion done;
  Block *continuation;
} Launch;

// ---- postpone.c

void postpone_cell_loads(IrProgram *program);

// ---- survey.c

// How an arm of `parallel`, or a spawned thread, is run.
typedef enum ArmKind {
  ARM_TRANSFER, // it only waits in its last statement, which a microthread can finish alone
  ARM_COMPUTE,  // it never waits
  ARM_THREAD,   // it needs tasks of its own
} ArmKind;

// Finds the shared temps, the rivals and the dispatches, and which frames are brief.
void survey_program(Selection *shared);
Effects function_effects(Selection *shared, const IrFunction *function);
bool is_threaded_transfer(const IrStmt *stmt);
ArmKind arm_kind(Selection *shared, const IrBlock *arm);
// The one ARM_THREAD that the thread which meets the `parallel` runs itself, or NULL.
const IrBlock *inherited_arm(Selection *shared, const IrStmt *parallel);

// ---- builder.c

// Starts a routine with its entry block, in the context of `parent`.
Selector open_routine(const Selector *parent, IrFunction *function, const char *name, Location at);
void close_routine(Selector *selector, BlockEnding ending, Block *taken);
Block *new_block(Selector *selector);
// A block where a task starts, named after the routine.
Block *new_entry(Selector *selector, int task);
// Ends the present block, and goes on in `following`.
void end_block(Selector *selector, BlockEnding ending, Block *next, Block *taken, Block *following);
void fall_into(Selector *selector, Block *block);
Instr *add_instr(Selector *selector, Opcode opcode, Arg d, Arg a, Arg b);
Instr *add_command(Selector *selector, Opcode opcode, Arg a, Arg b);
void add_move(Selector *selector, ScalarType type, Arg d, Arg a);
Arg new_value(Selector *selector, ScalarType type);
Arg fixed_register(Selector *selector, ScalarType type, int number);
Arg index_register(Selector *selector);
Arg temp_arg(Selector *selector, const IrTemp *temp);

// ---- expressions.c

// An operand that holds the value until the next statement.
Arg select_operand(Selector *selector, IrExpr *expr);
Arg in_register(Selector *selector, ScalarType type, Arg arg);
void select_into(Selector *selector, Arg d, IrExpr *expr);
// Sets P0, and returns whether it holds the opposite of the condition.
bool select_condition(Selector *selector, IrExpr *condition);
// Returns the part of an offset that is only known at run time, or NULL, and adds the rest to `*constant`.
IrExpr *split_offset(Selector *selector, IrExpr *offset, uint16_t *constant);
Arg select_place(Selector *selector, IrPlace place);
// Its address, in a register or as an immediate.
Arg select_address(Selector *selector, IrPlace place);

// ---- channels.c

// The FIFO block or cursor.
IrObject *channel_state(Selector *selector, const IrChannel *channel);
IrObject *select_shape(Selector *selector, const IrWalk *walk);
// A cursor of the statement's own, at the first element.
IrObject *select_private_cursor(Selector *selector, const IrWalk *walk);
// IR_FLUSH, IR_FLIP, IR_REWIND, IR_SNAP and IR_RESUME.
void select_channel_command(Selector *selector, const IrStmt *stmt);

// ---- vectors.c

bool channel_waits(const IrChannel *channel);
void select_vector(Selector *selector, const IrStmt *stmt, Launch launch);

// ---- statements.c

void select_statements(Selector *selector, IrStmt *const *statements, size_t count);
void select_block(Selector *selector, const IrBlock *block);
// A function's statements, with `return` leading to their end.
void select_body(Selector *selector, const IrFunction *function);

// ---- threads.c

void select_transfer(Selector *selector, const IrStmt *stmt);
void select_parallel(Selector *selector, const IrStmt *stmt);
void select_spawn(Selector *selector, const IrStmt *stmt);
void select_dispatch(Selector *selector, const IrStmt *stmt);

// ---- pools.c

typedef struct PoolMark {
  int next[POOL_COUNT], peak[POOL_COUNT];
} PoolMark;

// The first free number, which stays free for whatever runs after its holder has ended.
int pool_borrow(Selector *selector, int pool, Location at);
// Between these two, each `pools_keep` puts what follows above all that came before it.
PoolMark pools_open(Selection *shared);
void pools_keep(Selection *shared);
void pools_close(Selection *shared, PoolMark mark);
// Between these two stands what never ends, and so never gives its numbers back.
PoolMark pools_open_lasting(const Selector *selector);
void pools_close_lasting(Selection *shared, PoolMark mark);
// False after an error.
bool pools_check(const Selection *shared);
