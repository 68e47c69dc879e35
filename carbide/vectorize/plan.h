// How a loop becomes vector instructions.
//
// A vector instruction applies one operation to a sequence of elements, in order. A nest is a loop, with any
// loops that are all of its body; each is a level, and a turn is one run of the innermost body. A plan does
// the work of a nest as a list of steps, each one vector instruction over all of the turns. For example,
//
//   ∀i in [0, 8) z[i] <- (x[i] + y[i]) * w[i];
//
// has two steps: the first adds x and y into a scratch array, and the second multiplies that by w into z.
//
// A plan of one step is always faithful, as it does the same operations in the same order. With several, each
// step finishes before the next starts, so the plan is right only if no turn depends on an earlier one in a
// way that this upsets. nest.c finds the nest, steps.c the steps, dependence.c checks their order, and emit.c
// writes the instructions. Any of them may refuse, with a reason for `explain`, and the loop then stays.
#pragma once

#include "ir/cues.h"
#include "optimize/passes.h"

enum { MOST_LEVELS = 8, MOST_STEPS = 24, MOST_SCRATCH = 8, LARGEST_BODY = 400, UNKNOWN_TURNS = -1 };

// Arrays for the values between steps. Plans that never give way to another task share one set.
typedef struct ScratchSet {
  IrObject *arrays[MOST_SCRATCH];
} ScratchSet;

typedef struct Vectorizer {
  IrProgram *program;
  TempUse *uses;
  ScratchSet shared_scratch;
  int64_t scratch_budget;      // words
  uint32_t *last_touch, clock; // dependence.c's, by address
} Vectorizer;

// One loop of the nest.
typedef struct NestLevel {
  IrStmt *loop;
  IrExpr *first, *limit, *count; // `limit` and `count` are NULL if it is endless
  int64_t turns;                 // or UNKNOWN_TURNS
} NestLevel;

// `rest` plus each level's index times its step.
typedef struct WalkedOffset {
  IrExpr *rest;
  int16_t steps[MOST_LEVELS];
} WalkedOffset;

typedef enum StepOperandKind {
  STEP_NONE,
  STEP_SCALAR,  // the same on every turn
  STEP_RUNNING, // a temp that each turn hands to the next
  STEP_MEMORY,
  STEP_SCRATCH,
  STEP_CHANNEL,
} StepOperandKind;

typedef struct StepOperand {
  StepOperandKind kind;
  int words;
  IrExpr *scalar;
  IrObject *object;
  WalkedOffset offset;
  int scratch;
  IrChannel *channel;
} StepOperand;

typedef struct VectorStep {
  Opcode opcode;
  StepOperand operands[SLOT_COUNT];
  const IrStmt *source;
  const Location *origin; // as in IrExpr
} VectorStep;

// A temp that lives within one turn, and what stands for it.
typedef struct TurnTemp {
  const IrTemp *temp;
  IrExpr *value;
} TurnTemp;

// With no levels, it does a single statement that uses a channel.
typedef struct VectorPlan {
  Vectorizer *vectorizer;
  IrProgram *program;
  NestLevel levels[MOST_LEVELS]; // outermost first
  int level_count;
  bool endless, threaded;
  const IrBlock *body;
  IrBlock prelude;         // evaluates the outermost bounds
  VEC(IrObject *) written; // NULL stands for an absolute place
  VEC(TurnTemp) bindings;
  const IrTemp *running;
  VEC(VectorStep) steps;
  ScratchSet *scratch;
  uint8_t scratch_holds[MOST_SCRATCH]; // a ScratchUse
  int scratch_count;
  const IrStmt *probe;
  const char *refusal; // why there is no plan, for `explain`
} VectorPlan;

// Keeps the first reason, and returns false.
bool refuse(VectorPlan *plan, const char *reason);

// nest.c: fills in the levels and the body from the perfect nest that starts at `loop`.
bool find_nest(VectorPlan *plan, IrStmt *loop);
// All turns of all levels, or UNKNOWN_TURNS.
int64_t total_turns(const VectorPlan *plan);
// True if no turn can change the expression's value, or with `but_for_indexes`, only by its index.
bool is_invariant(const VectorPlan *plan, const IrExpr *expr, bool but_for_indexes);
bool find_affine(const VectorPlan *plan, IrExpr *expr, WalkedOffset *affine);
// The offset on the first turn.
IrExpr *first_offset(const VectorPlan *plan, const WalkedOffset *affine);

// steps.c
bool plan_steps(VectorPlan *plan);

// dependence.c
bool may_alias(const IrObject *a, const IrObject *b);
// The object that a FIFO or an iterator works on; NULL, as for an absolute place, for a stream.
IrObject *channel_object(const IrChannel *channel);
// True if it uses a socket, a FIFO or a stream.
bool step_waits(const VectorStep *step);
bool stays_inside(const VectorPlan *plan, const StepOperand *value);
bool keeps_order(VectorPlan *plan);

// emit.c: appends the plan's statements, or refuses and appends nothing.
bool emit_plan(VectorPlan *plan, IrBlock *out);

// probes.c: appends an aside that runs the nest for its probes' sake. False if none could tell the truth.
bool rehearse_loop(VectorPlan *plan, IrBlock *out);

// cues.c: those for a nest that has been emitted.
IrCues plan_cues(VectorPlan *plan);

// streams.c: makes iterators of the walks of a loop that stays scalar, and appends what rewinds them.
void stream_loop(Vectorizer *vectorizer, IrBlock *out, IrStmt *loop);

// channels.c: appends a statement that is not vectorized, with each use of a channel made a vector of one.
void emit_single(Vectorizer *vectorizer, IrBlock *out, IrStmt *stmt);
