// Unrolling loops of straight-line code, which saves the cycles of `loop16` and of indexing.
//
// It runs after the vectorizer, so it sees only loops that stayed scalar or that hold vector instructions. A
// loop with a constant range gets up to four copies of its body, and the turns left over run before it.
#include "ir/cues.h"
#include "optimize/passes.h"

enum { MOST_COPIES = 4, LARGEST_UNROLLED = 320 };

typedef struct Unroller {
  IrProgram *program;
  int64_t budget; // in nodes
} Unroller;

// A report counts a single wait's progress by its loop's turns, so that loop must stay as it was written.
static bool is_single_wait(const IrVector *vector) {
  const IrExpr *count = vector->count;
  return count && count->kind == EXPR_CONST && count->bits == 1 && ir_vector_waits(vector);
}

static bool is_straight(const IrBlock *body) {
  IR_EACH (stmt, *body) {
    bool vector = stmt->kind == IR_VECTOR && !stmt->threaded && !is_single_wait(stmt->vector);
    if (!vector && stmt->kind != IR_SET && stmt->kind != IR_STORE) return false;
  }
  return body->count > 0;
}

static void add_copy(IrProgram *program, IrBlock *out, const IrStmt *loop, IrExpr *index) {
  IrBlock copy = {0};
  ir_copy_block(program, &copy, &loop->body);
  IR_EACH (stmt, copy) ir_substitute(program, stmt, loop->temp, index);
  ir_append_block(program, out, &copy);
}

static bool unsets_temp(const void *context, const IrCue *cue) {
  (void)context;
  return cue->kind == CUE_UNSET && cue->temp;
}

// Later passes may read a temp's last value past the next copy's declaration of it. The first copy is enough
// for that cue, as the code is straight.
static void forget_declarations(IrProgram *program, const IrBlock *body) {
  IR_EACH (stmt, *body) stmt->cues = ir_cues_without(program, stmt->cues, unsets_temp, NULL);
}

// A loop that reads its index is unrolled whole or not at all.
static bool unroll(Unroller *unroller, IrBlock *out, IrStmt *loop) {
  IrProgram *program = unroller->program;
  int64_t turns;
  if (!ir_constant_turns(loop, &turns) || loop->scalar || !is_straight(&loop->body)) return false;
  int64_t first = ir_const_value(loop->value);
  int64_t size = (int64_t)ir_block_size(&loop->body);
  int64_t copies = turns < MOST_COPIES ? turns : MOST_COPIES;
  while (copies > 1 && (copies * size > LARGEST_UNROLLED || 2 * copies * size > unroller->budget)) copies--;
  if (copies < 2 || (copies < turns && count_reads(&loop->body, loop->temp))) return false;
  ScalarType type = loop->temp->type;
  int64_t straight = copies == turns ? turns : turns % copies;
  size_t start = out->count;
  for (int64_t k = 0; k < straight; k++) {
    add_copy(program, out, loop, ir_const(program, type, first + k));
    forget_declarations(program, &loop->body);
  }
  if (straight) {
    ir_hand_cues(program, loop->cues, out, start);
    loop->cues = (IrCues){0};
  }
  unroller->budget -= (copies + turns % copies) * size;
  if (copies == turns) return true;
  IrBlock body = {0};
  for (int64_t k = 0; k < copies; k++) {
    ir_copy_block(program, &body, &loop->body);
    forget_declarations(program, &loop->body);
  }
  loop->temp->is_lost = true;
  loop->body = body;
  loop->limit = ir_const(program, type, first + turns / copies);
  return false;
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
