// Estimating cycles, from the machine's table (isa/machine.h).
//
// One instruction is never slower than its loop, but several may be. Each must wait for the stores of the one
// before, which matters on a short range. And a plan computes both sides of a branch on every turn, where the
// loop takes one. Nothing says how often, so the estimate is cautious: the costlier side is taken to run on a
// quarter of the turns, and a side that returns early on none.
#include "vectorize/cost.h"

// Guesses at a range that only the run knows, and at what starting an instruction and a strip costs.
enum { USUAL_TURNS = 64, STEP_START = 1, MOVED_START = 3, STRIP_START = 6, CALL = 20 };
// `unroll` gives the turns of a loop as short as this constant offsets.
enum { MOST_UNROLLED = 4 };
// On fewer turns than this, no plan loses enough for a test of the count to be worth its code.
enum { LEAST_TESTED_COUNT = 6 };

// ---- Scalar code

typedef struct ScalarCode {
  Vectorizer *vectorizer;
  const Machine *machine;
  const IrTemp *unrolled; // the index of the loop, if that will be a constant
} ScalarCode;

static double expr_cycles(const ScalarCode *code, IrExpr *expr);

static bool will_be_constant(const ScalarCode *code, IrExpr *expr) {
  expr = ir_bare(expr);
  if (expr->kind != EXPR_OP) return expr->kind == EXPR_CONST || (expr->temp && expr->temp == code->unrolled);
  for (int k = 0; k < expr->arg_count; k++)
    if (!will_be_constant(code, expr->args[k])) return false;
  return true;
}

static double access_cycles(const ScalarCode *code, IrPlace place) {
  if (will_be_constant(code, place.offset)) return code->machine->memory_operand;
  // Most of an offset's arithmetic is shared with other accesses, or leaves the loop.
  return code->machine->memory_operand + code->machine->index_delay + expr_cycles(code, place.offset) / 3;
}

static double expr_cycles(const ScalarCode *code, IrExpr *expr) {
  expr = ir_bare(expr);
  if (expr->kind == EXPR_LOAD) return access_cycles(code, expr->place);
  if (expr->kind != EXPR_OP) return expr->kind == EXPR_READ;
  const OpInfo *info = &isa_ops[ir_opcode(expr)];
  double cycles = info->form == FORM_SELECT ? 2 : code->machine->rates[info->cost].cycles;
  for (int k = 0; k < expr->arg_count; k++) cycles += expr_cycles(code, expr->args[k]);
  return cycles;
}

static double loop_cycles(Vectorizer *vectorizer, IrStmt *loop);
static double scalar_block_cycles(const ScalarCode *code, const IrBlock *block);

static double branch_cycles(const ScalarCode *code, const IrStmt *branch) {
  double yes = scalar_block_cycles(code, &branch->body), no = scalar_block_cycles(code, &branch->otherwise);
  if (branch->rare_side) return 1 + (branch->rare_side == SIDE_BODY ? no : yes);
  double less = yes < no ? yes : no, more = yes + no - less;
  return code->machine->branch_taken / 2.0 + (3 * less + more) / 4;
}

static double statement_cycles(const ScalarCode *code, IrStmt *stmt) {
  if (ir_is_probe(stmt)) return 0;
  if (stmt->kind == IR_FOR || stmt->kind == IR_LOOP) return loop_cycles(code->vectorizer, stmt);
  double cycles = stmt->value ? expr_cycles(code, stmt->value) : 1;
  if (stmt->kind == IR_STORE) cycles += access_cycles(code, stmt->place);
  if (stmt->kind == IR_IF) cycles += branch_cycles(code, stmt);
  return cycles + (stmt->kind == IR_CALL ? CALL : 0);
}

static double scalar_block_cycles(const ScalarCode *code, const IrBlock *block) {
  double cycles = 0;
  IR_EACH (stmt, *block) cycles += statement_cycles(code, stmt);
  return cycles;
}

double block_cycles(Vectorizer *vectorizer, const IrBlock *block) {
  return scalar_block_cycles(&(ScalarCode){vectorizer, vectorizer->program->machine, NULL}, block);
}

static double guessed_turns(const IrStmt *loop) {
  int64_t turns;
  return ir_constant_turns(loop, &turns) ? (double)turns : USUAL_TURNS;
}

// One turn of a loop that stays one. A turn also raises the index, and most often scales it.
static double turn_cycles(Vectorizer *vectorizer, const IrStmt *loop) {
  const Machine *machine = vectorizer->program->machine;
  ScalarCode code = {vectorizer, machine, guessed_turns(loop) <= MOST_UNROLLED ? loop->temp : NULL};
  return scalar_block_cycles(&code, &loop->body) + (code.unrolled ? 0 : machine->loop_taken + 1);
}

// ---- Plans

static bool is_in_memory(const StepOperand *operand) {
  return operand->kind >= STEP_LAGGING && operand->kind <= STEP_RAMP;
}

static bool is_scattered(const VectorPlan *plan, const VectorStep *step) {
  for (Slot slot = SLOT_D; slot < SLOT_S; slot++) {
    const StepOperand *operand = &step->operands[slot];
    int stride = operand->offset.steps[plan->level_count - 1];
    if (operand->kind == STEP_RUNNING || operand->kind == STEP_CHANNEL ||
        (operand->kind == STEP_MEMORY && stride != operand->words && (stride || slot == SLOT_D)))
      return true;
  }
  return false;
}

static double element_cycles(const VectorPlan *plan, const VectorStep *step) {
  Rate rate = plan->program->machine->rates[isa_ops[step->opcode].cost];
  const StepOperand *a = &step->operands[SLOT_A], *b = &step->operands[SLOT_B];
  double cycles =
      (is_in_memory(a) && same_operand(a, b) ? rate.clash_cycles : rate.cycles) / (double)rate.elements;
  return cycles < 1 && is_scattered(plan, step) ? 1 : cycles;
}

static bool reads_stores_of(const VectorStep *reader, const VectorStep *step) {
  const StepOperand *result = &step->operands[SLOT_D];
  for (const StepOperand *source = &reader->operands[SLOT_A]; source <= &reader->operands[SLOT_B]; source++)
    if ((result->value && source->value == result->value) || operands_may_alias(result, source)) return true;
  return false;
}

// Where only the run knows the count, the machine's delay after a store is paid in full.
static double strip_cycles(const VectorPlan *plan, double turns, bool is_counted) {
  double delay = plan->program->machine->store_to_walk, cycles = 0;
  VEC_EACH (step, plan->steps) {
    double own = turns * element_cycles(plan, step);
    if (step + 1 < plan->steps.items + plan->steps.count && reads_stores_of(step + 1, step))
      own = is_counted ? own + delay : own < delay ? delay : own;
    cycles += own + STEP_START;
    for (const StepOperand *operand = step->operands; operand < step->operands + SLOT_S; operand++)
      if (operand->kind == STEP_MEMORY && operand->offset.rest->kind != EXPR_CONST) cycles += MOVED_START;
  }
  return cycles;
}

static double plan_cycles(const VectorPlan *plan, double turns) {
  int64_t total = total_turns(plan);
  ScalarCode code = {plan->vectorizer, plan->program->machine, NULL};
  double cycles = 0;
  VEC_EACH (condition, plan->conditions) cycles += 2 + expr_cycles(&code, *condition);
  if (plan->strip == total) return cycles + strip_cycles(plan, turns, total == UNKNOWN_TURNS);
  int64_t strips = ((int64_t)turns + plan->strip - 1) / plan->strip;
  bool is_counted = total == UNKNOWN_TURNS || total % plan->strip;
  return cycles + (double)strips * (STRIP_START + strip_cycles(plan, turns / (double)strips, is_counted));
}

static double nest_turns(const VectorPlan *plan) {
  double turns = 1;
  for (int level = 0; level < plan->level_count; level++) turns *= guessed_turns(plan->levels[level].loop);
  return turns;
}

static double loop_cycles(Vectorizer *vectorizer, IrStmt *loop) {
  VectorPlan plan = {.vectorizer = vectorizer, .program = vectorizer->program};
  IrBlock draft = {0};
  if (try_loop(&plan, loop, &draft)) return plan.steps.count ? plan_cycles(&plan, nest_turns(&plan)) : 0;
  return guessed_turns(loop) * turn_cycles(vectorizer, loop);
}

// A range that only the run knows may be short, and then the loop is the faster.
static void test_count(VectorPlan *plan, double turn) {
  const NestLevel *level = &plan->levels[0];
  int least = 1;
  while (least < USUAL_TURNS && plan_cycles(plan, least) > least * turn) least++;
  IrExpr *count = ir_retype(plan->program, level->count, level->loop->temp->type);
  if (least >= LEAST_TESTED_COUNT)
    assume(plan,
           ir_op(plan->program, IR_LE, TYPE_I16, ir_const(plan->program, count->type, least), count, NULL));
}

bool is_worthwhile(VectorPlan *plan) {
  // Unrolled, a short loop has constants for its indexes.
  if (plan->ramp_words && !step_waits(&plan->steps.items[0]) && nest_turns(plan) <= MOST_UNROLLED)
    return refuse(plan, REFUSE_TOO_SHORT);
  if (plan->steps.count == 1) return true;
  const IrStmt *loop = plan->levels[0].loop;
  double turns = nest_turns(plan), turn = turn_cycles(plan->vectorizer, loop),
         scalar = guessed_turns(loop) * turn;
  // The loop sends at once. The plan keeps the receiver waiting for at least one delay, so it must gain more.
  bool sends = operand_waits(&plan->steps.items[plan->steps.count - 1].operands[SLOT_D]);
  if (plan_cycles(plan, turns) + (sends ? plan->program->machine->store_to_walk : 0) >= scalar) {
    double elements = 0;
    VEC_EACH (step, plan->steps) elements += turns * element_cycles(plan, step);
    return refuse(plan, elements < scalar ? REFUSE_TOO_SHORT : REFUSE_SLOWER);
  }
  if (plan->level_count == 1 && plan->levels[0].turns == UNKNOWN_TURNS) test_count(plan, turn);
  return true;
}
