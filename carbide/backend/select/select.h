// Instruction selection: from the task form to control-flow graphs of the machine's instructions.
//
// It decides nothing about threads: tasks/ has said where each task starts, and on which microthread each
// transfer runs. What is left is to flatten branches and loops into blocks, to give each operation an
// instruction and each temp a virtual register, and to describe each operand of a vector instruction with a
// descriptor. Each block also gets a weight, a guess at how often it runs, which guides the allocators.
#pragma once

#include "backend/cues.h"
#include "backend/passes.h"
#include "base/table.h"
#include "ir/visit.h"

// Past this many instructions a kernel cannot fit however it is cleaned up, so selection stops. That bounds
// the time of every later pass.
enum { MAX_INSTRUCTIONS = 3 * MEMORY_WORDS };

// What a call needs to know of its callee.
typedef struct SelectedRoutine {
  Routine *routine; // NULL until it is selected
  VEC(IrObject *) params;
  IrObject *result;
} SelectedRoutine;

// What all routines share.
typedef struct Selection {
  Backend *backend;
  const TaskProgram *tasks;
  SelectedRoutine *routines; // by the task form's index
  Block **entries;           // by task index; made on demand
  Routine **users;           // by temp ID: the routine that its register belongs to
  IrObject **channel_states; // by ID
  Table shapes;
  IrObject *held; // the IDs that a DO_HOLD has blocked; made on demand
  Table asides;   // the functions in Backend.asides, by ID
} Selection;

typedef struct SelectedLoop {
  Block *latch, *exit;
  Reg *counter;   // of the turns left, or NULL
  uint32_t turns; // if constant, else 0
  Reg *total;     // a 16-bit counter's first value, if that is not constant; only reports read it
  CodeTerm limit; // of the index, for cues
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
  CodeCues cues; // for the next instruction
  uint32_t thread;
  bool copies;
} Selector;

// ---- builder.c

// Starts a routine with its entry block.
Selector open_routine(Selection *shared, const TaskRoutine *source);
void close_routine(Selector *selector, BlockEnding ending, Block *taken);
Block *new_block(Selector *selector);
// The block where a task starts.
Block *task_entry(Selection *shared, const Task *task);
// Ends the present block, and goes on in `following`.
void end_block(Selector *selector, BlockEnding ending, Block *next, Block *taken, Block *following);
void fall_into(Selector *selector, Block *block);
Instr *add_instr(Selector *selector, Opcode opcode, Arg d, Arg a, Arg b);
Instr *add_command(Selector *selector, Opcode opcode, Arg a, Arg b);
void add_move(Selector *selector, ScalarType type, Arg d, Arg a);
Arg new_value(Selector *selector, ScalarType type);
Arg fixed_register(Selector *selector, ScalarType type, int number);
Arg index_register(Selector *selector);
Arg temp_arg(Selector *selector, IrTemp *temp);

// ---- expressions.c

// An operand that holds the value until the next statement.
Arg select_operand(Selector *selector, IrExpr *expr);
Arg in_register(Selector *selector, ScalarType type, Arg arg);
void select_into(Selector *selector, Arg d, IrExpr *expr);
// Takes each `!= 0` and `== 0` off a condition, and returns whether what is left is its opposite.
bool strip_tests(IrExpr **condition);
// Sets P0.
void select_condition(Selector *selector, IrExpr *condition);
// Returns the part of an offset that is only known at run time, or NULL, and adds the rest to `*constant`.
IrExpr *split_offset(Selector *selector, IrExpr *offset, uint16_t *constant);
Arg select_place(Selector *selector, IrPlace place);
// Its address, in a register or as an immediate.
Arg select_address(Selector *selector, IrPlace place);

// ---- channels.c

// The FIFO block or cursor.
IrObject *channel_state(Selector *selector, IrChannel *channel);
IrObject *select_shape(Selector *selector, const IrWalk *walk);
// A cursor of the statement's own, at the first element.
IrObject *select_private_cursor(Selector *selector, const IrWalk *walk);
// IR_FLUSH, IR_FLIP, IR_REWIND, IR_SNAP and IR_RESUME.
void select_channel_command(Selector *selector, const IrStmt *stmt);

// ---- vectors.c

// With no `launch`, it runs on the main thread.
void select_vector(Selector *selector, const IrStmt *stmt, const Launch *launch);

// ---- statements.c

// The statement of a DO_STATEMENT.
void select_statement(Selector *selector, const IrStmt *stmt);
void select_if(Selector *selector, const TaskStep *step);

// ---- loops.c

void select_loop(Selector *selector, const TaskStep *step);

// ---- routines.c

void select_steps(Selector *selector, const TaskSteps *steps);
