// Makes each use of a channel outside a vectorized loop a vector instruction of one element.
#include "vectorize/plan.h"

static bool emit_as_one(Vectorizer *vectorizer, IrBlock *out, IrStmt *stmt) {
  IrBlock body = {.items = &stmt, .count = 1};
  VectorPlan plan = {
      .vectorizer = vectorizer, .program = vectorizer->program, .body = &body, .threaded = stmt->threaded};
  size_t first = out->count;
  IrBlock draft = {0};
  if (!plan_steps(&plan) || !order_steps(&plan) || !allocate_scratch(&plan) || !draft_plan(&plan, &draft))
    return false;
  ir_append_block(plan.program, out, &draft);
  ir_hand_cues(plan.program, stmt->cues, out, first);
  return true;
}

typedef struct Extraction {
  Vectorizer *vectorizer;
  IrBlock *out;
  IrStmt *stmt;
} Extraction;

// `context` has the expression and what replaces it.
static IrExpr *replace_same(void *context, IrExpr *expr) {
  IrExpr **pair = context;
  return expr == pair[0] ? pair[1] : expr;
}

// Reads and volatile loads go to temps of their own, in their order.
static IrExpr *extract(void *context, IrExpr *expr) {
  Extraction *extraction = context;
  IrProgram *program = extraction->vectorizer->program;
  if (expr->kind == EXPR_OP || !(expr->traits & TRAITS_ORDERED)) return expr;
  IrBlock block = {0};
  IrExpr *value = ir_add_set(program, &block, NULL, expr, extraction->stmt->at);
  IrStmt *set = block.items[0];
  set->threaded = extraction->stmt->threaded;
  set->forever = extraction->stmt->forever;
  if (expr->kind == EXPR_READ)
    emit_as_one(extraction->vectorizer, extraction->out, set);
  else
    VEC_PUSH(program->arena, *extraction->out, set);
  extraction->stmt->cues =
      ir_rewrite_cue_args(program, extraction->stmt->cues, replace_same, (IrExpr *[]){expr, value});
  return value;
}

static void vectorize_bulk(IrProgram *program, IrStmt *stmt) {
  bool sends = packing_is_burst(stmt->packing);
  IrVector *vector = ARENA_NEW(program->arena, IrVector);
  vector->opcode = OP_MOV32;
  vector->operands[sends ? SLOT_D : SLOT_A] = (IrOperand){.kind = IR_CHANNEL, .channel = stmt->channel};
  vector->operands[sends ? SLOT_A : SLOT_D] = (IrOperand){.kind = IR_WALK, .walk = *stmt->walk};
  stmt->kind = IR_VECTOR;
  stmt->vector = vector;
  stmt->channel = NULL;
  stmt->walk = NULL;
}

void emit_single(Vectorizer *vectorizer, IrBlock *out, IrStmt *stmt) {
  if (stmt->kind == IR_BULK) vectorize_bulk(vectorizer->program, stmt);
  // A flip waits for room in the queue, and only a send can do that on a microthread.
  if (stmt->kind == IR_FLIP && stmt->threaded) {
    stmt->kind = IR_WRITE;
    stmt->packing = PACK_FLIP;
    stmt->value = ir_const(vectorizer->program, TYPE_U16, 0);
  }
  unsigned traits = ir_stmt_traits(stmt);
  if (traits & TRAIT_READS) {
    bool assigns = stmt->kind == IR_SET || stmt->kind == IR_STORE || stmt->kind == IR_WRITE;
    if (assigns && !(traits & TRAIT_VOLATILE) && emit_as_one(vectorizer, out, stmt)) return;
    ir_rewrite_stmt(vectorizer->program, stmt, extract, &(Extraction){vectorizer, out, stmt});
  }
  // A write that reads no channel always makes one instruction, as all of its operands are scalars.
  if (stmt->kind == IR_WRITE)
    emit_as_one(vectorizer, out, stmt);
  else
    VEC_PUSH(vectorizer->program->arena, *out, stmt);
}
