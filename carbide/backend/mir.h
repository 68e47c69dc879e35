// The machine IR: control-flow graphs of the machine's instructions, over virtual registers.
//
// A routine is the code of a function, a thread or a handler. It is a list of blocks, each a run of
// instructions and an ending that says where control goes next. A block with an entry point is where a task
// or a function starts. An instruction has up to four slots: its destination d, its sources a and b, and the
// scalar s. A virtual register stands for a value until registers.c gives it one of the machine's sixteen. A
// probe is a `print` or an `assert`: the simulator runs its instructions on the side, and they take no words
// and no cycles.
//
// Any of d, a and b may be memory, at the cost of a load or a store, and nothing recurses. So a value that
// cannot have a register simply lives at a fixed address, and so do parameters, results and return addresses.
#pragma once

#include "ir/names.h"
#include "ir/visit.h"
#include "isa/wavelet.h"
#include "tasks/tasks.h"

typedef struct Block Block;
typedef struct Routine Routine;
typedef struct CodeCue CodeCue;

typedef VEC(CodeCue *) CodeCues; // see cues.h

// A virtual register of one routine. It may be assigned many times.
typedef struct Reg {
  uint32_t id;
  const char *name; // the source's, or NULL
  ScalarType type;
  int number;     // the machine's register, or NO_INDEX
  bool fixed;     // the machine dictates `number`
  IrObject *home; // where it lives if it gets no register; made on demand
  IrTemp *temp;   // the name that cues have for it, or NULL
} Reg;

// A descriptor whose addresses and task are still names.
typedef struct Desc {
  DescriptorKind kind;
  IrObject *object; // the base is `offset` words into it; NULL for an absolute base or a queue
  uint16_t offset;
  uint16_t length; // of a shape too, if that is constant
  int16_t stride;
  IrObject *shape;
  uint8_t queue;
  Packing packing;
  bool add_index;
  int microthread;
  Completion done;
  Block *continuation; // the entry of the task that `done` acts on
  const char *name;    // of the variable or channel
  Location at;
} Desc;

typedef enum ArgKind {
  ARG_NONE,
  ARG_REGISTER,   // reg
  ARG_IMMEDIATE,  // value, plus the address of any object
  ARG_MEMORY,     // [object + value + reg]; either pointer may be NULL
  ARG_DESCRIPTOR, // desc, with any reg added to its base; once allocated, the register T`value`
  ARG_PREDICATE,  // P0, which only ever lives from a comparison to the end of its block
  ARG_LABEL,      // the address of block
  ARG_TASK,       // the ID of the task that starts at block
} ArgKind;

typedef struct Arg {
  ArgKind kind;
  uint32_t value;
  Reg *reg;
  IrObject *object;
  Desc *desc;
  Block *block;
  const Location *origin; // of a load, as in IrExpr
} Arg;

// What an instruction reads besides its slots: `count()`, `left()`, `turns()` and the index register.
enum { AT_COUNT = SLOT_COUNT, AT_LEFT, AT_TURNS, AT_INDEX, ARGS_PER_INSTR };

// A probe is its code, then its values, then the probe itself, with nothing between them.
typedef enum InstrRole { ROLE_CODE, ROLE_PROBE_CODE, ROLE_PROBE_VALUE, ROLE_PROBE } InstrRole;
typedef enum Guard { GUARD_NONE, GUARD_TRUE, GUARD_FALSE } Guard;

typedef struct Instr {
  Opcode opcode;
  Arg args[ARGS_PER_INSTR];
  InstrRole role;
  Guard guard;
  bool ends_task, forever;
  uint32_t range;
  Location at;
  Routine *callee;     // of a `call`
  ScalarType type;     // of a probe's value, which is in slot a
  const IrStmt *probe; // of ROLE_PROBE
  // The rest is for cues.
  CodeCues before, after;
  const Location *origin; // as in IrExpr
  IrTemp *assigns;        // the temp of its result, from the allocation of registers on
  bool has_stand_in;      // a cue computes that result, so it need not be kept
  bool is_early;          // it has moved ahead of its place in the source, where a CUE_SETTLED stands
  IrTemp *early_result;   // the temp that it then assigns there, or NULL
  bool blends;            // as in IrVector
  bool copies;            // as in IrStmt
  int thread;             // likewise, or NO_INDEX where it does not matter
} Instr;

typedef VEC(Instr *) InstrList;

typedef enum BlockEnding {
  END_GOTO,   // to next
  END_BRANCH, // to taken if P0, else to next
  END_COUNT,  // the last instruction is a `loop16` or `loop32` to taken; else to next
  END_YIELD,  // the task ends, and a later one goes on at next with no register kept
  END_EXIT,
  END_RETURN,
  END_LEAVE, // to taken, an entry of another routine
} BlockEnding;

// A place where a task or a function starts.
typedef struct EntryPoint {
  const char *name;
  bool is_function;
  int task;           // the ID that starts it, or NO_INDEX
  bool preset;        // that ID starts here at power-on
  BlockStatus status; // if preset
  const char *handler;
  Location at;
  BlockWait waits;
  int queue;          // of a handler
  bool in_background; // a `blks` spares it
} EntryPoint;

struct Block {
  InstrList code;
  BlockEnding ending;
  Block *next, *taken;
  Location at;                  // of its ending
  EntryPoint *entry;            // or NULL
  double weight;                // how often it is expected to run, for each run of its routine
  uint32_t index, predecessors; // both kept by routine_renumber
  bool is_target;               // a jump names it
  bool is_rare;                 // the branch before it seldom comes here
  bool starts_loop;             // it is the top of a loop, as selection made it
  const char *label;            // set when the listing is named
  // The graph as it was before its edges became jumps and exits.
  Block *leads_to[2];
  bool yields;
};

// The code of a function, a handler or a thread. Blocks lie in the order in which they are emitted.
struct Routine {
  IrFunction *function;
  VEC(Block *) blocks;
  VEC(Reg *) regs;
  bool is_thread;      // it may read what an earlier run of it left in a temp
  bool on_main_thread; // its first call was selected there
  double weight;       // how often it is expected to run
  IrObject *return_address;
  const IrObject *link; // the same, or for a thread that its function waits for, that function's
  uint16_t clobbers;    // the registers that a call of it may change, as a mask
};

// A word of an object that starts as the address of another, plus the word's `initial` value.
typedef struct Fixup {
  uint32_t word;
  IrObject *target;
} Fixup;

// What the back end knows about an object.
typedef struct Datum {
  bool used, written;
  bool is_descriptor, is_shape, is_cursor;
  uint32_t address;
  const char *name; // in the listing
  VEC(Fixup) fixups;
  IrObject *walks; // for a cursor
} Datum;

// A descriptor that the listing declares: in a register, or else in `memory`.
typedef struct Declared {
  Desc desc;
  Slot slot;
  int number;
  IrObject *memory;
} Declared;

typedef struct Backend {
  IrProgram *program;
  Arena *arena;
  VEC(Routine *) routines; // each before its callers
  VEC(Datum *) data;       // by object ID
  VEC(Declared) descriptors;
  const FrameKind *frames; // by function ID
  IrFunctionList asides;   // with the functions that they call, each after its callees
  VEC(IrObject *) probed;  // the objects that those use
  size_t instructions;     // made so far
} Backend;

#define EACH_BLOCK(block, routine) EACH_POINTER (Block, block, (routine)->blocks)
#define EACH_INSTR(instr, block) EACH_POINTER (Instr, instr, (block)->code)
#define EACH_ROUTINE(routine, backend) EACH_POINTER (Routine, routine, (backend)->routines)
// NOLINTBEGIN(bugprone-macro-parentheses): a type and a declarator cannot stand in parentheses
#define EACH_POINTER(Type, item, vec)                                                                        \
  for (Type **item##_at = (vec).items, *item;                                                                \
       item##_at && item##_at < (vec).items + (vec).count && ((item) = *item##_at); item##_at++)
// NOLINTEND(bugprone-macro-parentheses)

static inline Arg arg_register(Reg *reg) {
  return (Arg){.kind = ARG_REGISTER, .reg = reg};
}
static inline Arg arg_immediate(uint32_t value) {
  return (Arg){.kind = ARG_IMMEDIATE, .value = value};
}
static inline Arg arg_address(IrObject *object, uint32_t offset) {
  return (Arg){.kind = ARG_IMMEDIATE, .object = object, .value = offset};
}
static inline Arg arg_memory(IrObject *object, uint32_t offset) {
  return (Arg){.kind = ARG_MEMORY, .object = object, .value = offset};
}
static inline Arg arg_block(ArgKind kind, Block *block) {
  return (Arg){.kind = kind, .block = block};
}
static inline Opcode move_opcode(ScalarType type) {
  return type_words(type) == 2 ? OP_MOV32 : OP_MOV16;
}
// The machine's registers that `reg` takes if it is given `number`, a bit for each.
static inline uint16_t reg_mask(const Reg *reg, int number) {
  return (uint16_t)((type_words(reg->type) == 2 ? 3U : 1U) << number);
}

bool arg_equal(Arg a, Arg b);
bool arg_is_volatile(Arg arg);

Instr *instr_new(Backend *backend, Opcode opcode, Arg d, Arg a, Location at);
bool instr_is_vector(const Instr *instr);
bool instr_on_microthread(const Instr *instr);
bool instr_is_move(const Instr *instr);
// A scalar computation whose only effect is on its d.
bool instr_is_pure(const Instr *instr);
// The register that it assigns, or NULL.
Reg *instr_written(const Instr *instr);
// The register that argument `at` reads, or NULL.
Reg *instr_read(const Instr *instr, int at);

Reg *routine_new_reg(Backend *backend, Routine *routine, ScalarType type, const char *name);
// A word or two of the routine's frame.
IrObject *routine_new_slot(Backend *backend, const Routine *routine, ScalarType type, const char *name);
void routine_renumber(Routine *routine);
// Within its routine; returns how many.
int block_successors(const Block *block, Block *successors[2]);
void block_take_ending(Block *to, const Block *from);
// The routine at a position of the listing.
const Routine *routine_at(const Backend *backend, size_t position);
// Sets the label of each block where a task or a function starts.
void label_entries(const Backend *backend, UniqueNames *names);

Datum *datum_of(Backend *backend, const IrObject *object);
// Hidden words that live for the whole run, and start as zero.
IrObject *backend_new_words(Backend *backend, const char *name, uint32_t words, Location at);
