// Unrolling loops of straight-line code, which saves the cycles of `loop16` and of indexing.
//
// It runs after the vectorizer, so it sees only loops that stayed scalar or that hold vector instructions. A
// loop with a constant range gets up to four copies of its body, and the turns left over run before it. If
// the body reads the index, the copies read it plus 0, 1, 2 and 3, which their addresses absorb.
#include "ir/cues.h"
#include "optimize/passes.h"

enum { MOST_COPIES = 4, LARGEST_UNROLLED = 320, LARGEST_INDEXED = 200 };

typedef struct Unroller {
  IrProgram *program;
  int64_t budget; // in nodes
} Unroller;

// A report counts a single wait's progress by its loop's turns, so that loop must stay as it was written.
static bool is_single_wait(const IrVector *vector) {
  const IrExpr *count = vector->count;
  return count && count->kind == EXPR_CONST && count->bits == 1 && ir_vector_waits(vector);
}

// An `if` of assignments will be guarded instructions.
static bool is_straight(const IrBlock *body, bool may_branch, bool may_have_vectors) {
  IR_EACH (stmt, *body) {
    bool vector =
        may_have_vectors && stmt->kind == IR_VECTOR && !stmt->threaded && !is_single_wait(stmt->vector);
    bool branch = may_branch && stmt->kind == IR_IF && is_straight(&stmt->body, false, false) &&
                  is_straight(&stmt->otherwise, false, false);
    if (!vector && !branch && !ir_is_probe(stmt) && stmt->kind != IR_SET && stmt->kind != IR_STORE)
      return false;
  }
  return true;
}

static void measure_probe(void *context, IrStmt *stmt) {
  if (ir_is_probe(stmt)) *(size_t *)context += ir_block_size(&(IrBlock){.items = &stmt, .count = 1});
}

// A probe must not change what becomes of its loop.
static int64_t code_size(const IrBlock *body) {
  size_t probes = 0;
  ir_visit_block(body, measure_probe, &probes);
  return (int64_t)(ir_block_size(body) - probes);
}

// `shown` is the same value as `index`, in the terms that a debugger can best follow.
static void add_copy(IrProgram *program, IrBlock *out, const IrStmt *loop, IrExpr *index, IrExpr *shown) {
  IrBlock copy = {0};
  ir_copy_block(program, &copy, &loop->body);
  IR_EACH (stmt, copy) ir_substitute(program, stmt, loop->temp, index);
  ir_hand_cues(program, ir_keep(program, loop->temp, shown), &copy, 0);
  ir_append_block(program, out, &copy);
}

static bool unsets_temp(const void *context, const IrCue *cue) {
  (void)context;
  return cue->kind == CUE_UNSET && cue->temp;
}

// Later passes may read a temp's last value past the next copy's declaration of it. So only the first
// copy has that cue.
static void forget_declarations(void *context, IrStmt *stmt) {
  stmt->cues = ir_cues_without(context, stmt->cues, unsets_temp, NULL);
}

// A temp of its own takes the place of the index, as the loop now counts groups of turns.
static void copy_within(IrProgram *program, IrBlock *out, IrStmt *loop, int64_t first, int64_t copies,
                        int64_t groups) {
  ScalarType type = loop->temp->type;
  IrExpr *index = ir_add_set(program, out, ir_new_temp(program, type, loop->temp->name),
                             ir_const(program, type, first), loop->at);
  IrTemp *group = ir_new_temp(program, type, loop->temp->name);
  IrExpr *done = ir_op(program, IR_MUL, type, ir_temp(program, group), ir_const(program, type, copies), NULL);
  int64_t start = first - copies * ir_const_value(loop->value);
  IrBlock body = {0};
  for (int64_t k = 0; k < copies; k++) {
    add_copy(program, &body, loop, ir_op(program, IR_ADD, type, index, ir_const(program, type, k), NULL),
             ir_op(program, IR_ADD, type, done, ir_const(program, type, start + k), NULL));
    ir_visit_block(&loop->body, forget_declarations, program);
  }
  ir_add_set(program, &body, index->temp,
             ir_op(program, IR_ADD, type, index, ir_const(program, type, copies), NULL), loop->at);
  loop->temp = group;
  loop->body = body;
  loop->limit = ir_const(program, type, ir_const_value(loop->value) + groups);
}

// Vector instructions that use the index would need descriptors for each copy, so those are unrolled whole or
// not at all.
static bool unroll(Unroller *unroller, IrBlock *out, IrStmt *loop) {
  IrProgram *program = unroller->program;
  int64_t turns;
  if (!ir_constant_turns(loop, &turns) || loop->scalar || !is_straight(&loop->body, true, true)) return false;
  int64_t first = ir_const_value(loop->value), size = code_size(&loop->body);
  int64_t copies = turns < MOST_COPIES ? turns : MOST_COPIES;
  while (copies > 1 && (copies * size > LARGEST_UNROLLED || 2 * copies * size > unroller->budget)) copies--;
  bool is_indexed = copies < turns && count_reads(&loop->body, loop->temp);
  if (!size || copies < 2 ||
      (is_indexed && (copies * size > LARGEST_INDEXED || !is_straight(&loop->body, true, false))))
    return false;
  int64_t straight = copies == turns ? turns : turns % copies;
  size_t start = out->count;
  for (int64_t k = 0; k < straight; k++) {
    IrExpr *index = ir_const(program, loop->temp->type, first + k);
    add_copy(program, out, loop, index, index);
    ir_visit_block(&loop->body, forget_declarations, program);
  }
  if (copies < turns) copy_within(program, out, loop, first + straight, copies, turns / copies);
  ir_hand_cues(program, loop->cues, out, start);
  loop->cues = (IrCues){0};
  unroller->budget -= (copies + turns % copies) * size;
  return copies == turns;
}

static void unroll_block(Unroller *unroller, IrBlock *block) {
  IrBlock out = {0};
  IR_EACH (stmt, *block) {
    for (size_t k = 0; ir_nested_block(stmt, k); k++) unroll_block(unroller, ir_nested_block(stmt, k));
    if (!unroll(unroller, &out, stmt)) VEC_PUSH(unroller->program->arena, out, stmt);
  }
  *block = out;
}

void unroll_loops(IrProgram *program) {
  Unroller unroller = {program, spare_words(program) / WORDS_PER_NODE / 2};
  IrFunctionList functions = ir_live_functions(program);
  VEC_EACH (function, functions) unroll_block(&unroller, &(*function)->body);
}
