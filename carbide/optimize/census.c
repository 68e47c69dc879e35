// Counts that the passes take of a program.
#include "optimize/passes.h"

static void count_expr(void *context, const IrExpr *expr) {
  if (expr->kind == EXPR_TEMP) ((TempUse *)context)[expr->temp->id].reads++;
}

static void count_stmt(void *context, IrStmt *stmt) {
  TempUse *uses = context;
  IrTemp *assigned = ir_assigned_temp(stmt);
  if (assigned) uses[assigned->id].assignments++;
  if (assigned && stmt->vector && isa_ops[stmt->vector->opcode].form == FORM_ACCUMULATE)
    uses[assigned->id].reads++;
  ir_visit_exprs(stmt, count_expr, uses);
}

TempUse *count_temp_uses(IrProgram *program) {
  TempUse *uses = ARENA_ARRAY(program->arena, TempUse, program->temps.count);
  IrFunctionList functions = ir_live_functions(program);
  VEC_EACH (function, functions) {
    VEC_EACH (param, (*function)->params) uses[(*param)->id].assignments++;
    ir_visit_block(&(*function)->body, count_stmt, uses);
  }
  return uses;
}

typedef struct Reads {
  const IrTemp *temp;
  uint32_t count;
} Reads;

static void count_read(void *context, const IrExpr *expr) {
  Reads *reads = context;
  reads->count += expr->kind == EXPR_TEMP && expr->temp == reads->temp;
}

static void count_reads_in(void *context, IrStmt *stmt) {
  ir_visit_exprs(stmt, count_read, context);
}

uint32_t count_reads(const IrBlock *block, const IrTemp *temp) {
  Reads reads = {.temp = temp};
  ir_visit_block(block, count_reads_in, &reads);
  return reads.count;
}

static uint32_t count_own_reads(IrStmt *stmt, const IrTemp *temp) {
  Reads reads = {.temp = temp};
  count_reads_in(&reads, stmt);
  return reads.count;
}

FirstUse first_use(const IrBlock *block, const IrTemp *temp) {
  IR_EACH (stmt, *block) {
    if (ir_is_probe(stmt)) continue;
    FirstUse yes = first_use(&stmt->body, temp), no = first_use(&stmt->otherwise, temp);
    if (yes == USE_READS || no == USE_READS || count_own_reads(stmt, temp)) return USE_READS;
    if (stmt->temp == temp || (yes == USE_SETS && no == USE_SETS)) return USE_SETS;
  }
  return USE_NONE;
}

typedef struct Assigned {
  const IrExpr *expr;
  Reads reads;
} Assigned;

static void count_assigned(void *context, IrStmt *stmt) {
  Assigned *assigned = context;
  assigned->reads.temp = ir_assigned_temp(stmt);
  if (assigned->reads.temp) ir_visit_expr(assigned->expr, count_read, &assigned->reads);
}

bool assigns_any_of(IrStmt *stmt, const IrExpr *expr) {
  Assigned assigned = {.expr = expr};
  if (expr->kind != EXPR_CONST) ir_visit_stmt(stmt, count_assigned, &assigned);
  return assigned.reads.count;
}

static bool has_jumps(const IrBlock *block) {
  IR_EACH (stmt, *block) {
    if (stmt->kind == IR_BREAK || stmt->kind == IR_CONTINUE) return true;
    if (stmt->kind == IR_IF && (has_jumps(&stmt->body) || has_jumps(&stmt->otherwise))) return true;
  }
  return false;
}

bool loop_has_jumps(IrStmt *loop) {
  return has_jumps(&loop->body);
}

int64_t spare_words(IrProgram *program) {
  enum { RESERVE = 256 }; // for descriptors, cursors and spills
  if (program->compact) return 0;
  int64_t spare = MEMORY_WORDS - RESERVE;
  VEC_EACH (object, program->objects)
    if (!(*object)->alias && (*object)->address < MEMORY_WORDS) spare -= (*object)->words;
  IrFunctionList functions = ir_live_functions(program);
  VEC_EACH (function, functions) spare -= WORDS_PER_NODE * (int64_t)ir_block_size(&(*function)->body);
  return spare;
}
