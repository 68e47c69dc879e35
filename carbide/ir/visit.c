// Walking, comparing, copying and rewriting the IR.
#include "ir/visit.h"
#include "ir/cues.h"

IrBlock *ir_nested_block(IrStmt *stmt, size_t k) {
  if (k < 2) return k ? &stmt->otherwise : &stmt->body;
  return k - 2 < stmt->arms.count ? &stmt->arms.items[k - 2] : NULL;
}

void ir_visit_stmt(IrStmt *stmt, IrStmtVisitor *visit, void *context) {
  visit(context, stmt);
  for (size_t k = 0; ir_nested_block(stmt, k); k++) ir_visit_block(ir_nested_block(stmt, k), visit, context);
}

void ir_visit_block(const IrBlock *block, IrStmtVisitor *visit, void *context) {
  IR_EACH (stmt, *block) ir_visit_stmt(stmt, visit, context);
}

static void visit_slot(IrExpr **slot, IrSlotVisitor *visit, void *context) {
  if (*slot) visit(context, slot);
}

static void visit_walk(IrWalk *walk, IrSlotVisitor *visit, void *context) {
  visit_slot(&walk->start.offset, visit, context);
  for (int k = 0; k < walk->loop_count; k++) visit_slot(&walk->loops[k].count, visit, context);
}

void ir_visit_slots(IrStmt *stmt, IrSlotVisitor *visit, void *context) {
  visit_slot(&stmt->place.offset, visit, context);
  visit_slot(&stmt->value, visit, context);
  visit_slot(&stmt->limit, visit, context);
  VEC_EACH (argument, stmt->args) visit_slot(argument, visit, context);
  if (stmt->walk) visit_walk(stmt->walk, visit, context);
  if (!stmt->vector) return;
  visit_slot(&stmt->vector->count, visit, context);
  visit_slot(&stmt->vector->turns, visit, context);
  for (int slot = 0; slot < SLOT_COUNT; slot++) {
    IrOperand *operand = &stmt->vector->operands[slot];
    if (operand->kind == IR_WALK) visit_walk(&operand->walk, visit, context);
    if (operand->kind == IR_SCALAR && slot != SLOT_D) visit(context, &operand->scalar);
  }
}

void ir_visit_expr(const IrExpr *expr, IrExprVisitor *visit, void *context) {
  if (expr->kind == EXPR_LOAD) ir_visit_expr(expr->place.offset, visit, context);
  for (int k = 0; k < expr->arg_count; k++) ir_visit_expr(expr->args[k], visit, context);
  visit(context, expr);
}

typedef struct Forward {
  IrProgram *program;
  IrExprVisitor *visit;
  IrRewriter *rewrite;
  void *context;
} Forward;

static void forward_visit(void *context, IrExpr **slot) {
  Forward *forward = context;
  ir_visit_expr(*slot, forward->visit, forward->context);
}

void ir_visit_exprs(IrStmt *stmt, IrExprVisitor *visit, void *context) {
  ir_visit_slots(stmt, forward_visit, &(Forward){.visit = visit, .context = context});
}

IrExpr *ir_rewrite(IrProgram *program, IrExpr *expr, IrRewriter *rewrite, void *context) {
  ScalarType type = expr->type;
  const Location *origin = expr->origin;
  if (expr->kind == EXPR_LOAD) {
    IrExpr *offset = ir_rewrite(program, expr->place.offset, rewrite, context);
    if (offset != expr->place.offset) expr = ir_load(program, type, (IrPlace){expr->place.object, offset});
  } else if (expr->kind == EXPR_OP) {
    IrExpr *args[3] = {0};
    bool changed = false;
    for (int k = 0; k < expr->arg_count; k++) {
      args[k] = ir_rewrite(program, expr->args[k], rewrite, context);
      changed |= args[k] != expr->args[k];
    }
    if (changed) expr = ir_op(program, expr->op, type, args[0], args[1], args[2]);
    // Folding may have left just an operand, which has had its turn.
    if (changed && ir_bare(expr)->kind != EXPR_OP) return expr;
  }
  expr = ir_with_origin(program, expr, origin);
  IrExpr *result = rewrite(context, expr);
  return result == expr ? expr : ir_retype(program, result, type);
}

static void forward_rewrite(void *context, IrExpr **slot) {
  Forward *forward = context;
  *slot = ir_rewrite(forward->program, *slot, forward->rewrite, forward->context);
}

void ir_rewrite_stmt(IrProgram *program, IrStmt *stmt, IrRewriter *rewrite, void *context) {
  ir_visit_slots(stmt, forward_rewrite,
                 &(Forward){.program = program, .rewrite = rewrite, .context = context});
}

typedef struct Substitution {
  const IrTemp *temp;
  IrExpr *value;
} Substitution;

static IrExpr *substitute_expr(void *context, IrExpr *expr) {
  Substitution *substitution = context;
  return expr->kind == EXPR_TEMP && expr->temp == substitution->temp ? substitution->value : expr;
}

void ir_substitute_own(IrProgram *program, IrStmt *stmt, const IrTemp *temp, IrExpr *value) {
  Substitution substitution = {temp, value};
  ir_rewrite_stmt(program, stmt, substitute_expr, &substitution);
  stmt->cues = ir_rewrite_cue_args(program, stmt->cues, substitute_expr, &substitution);
}

void ir_substitute(IrProgram *program, IrStmt *stmt, const IrTemp *temp, IrExpr *value) {
  ir_substitute_own(program, stmt, temp, value);
  for (size_t k = 0; ir_nested_block(stmt, k); k++)
    IR_EACH (inner, *ir_nested_block(stmt, k)) ir_substitute(program, inner, temp, value);
}

IrTemp *ir_assigned_temp(const IrStmt *stmt) {
  if (stmt->kind != IR_VECTOR) return stmt->temp;
  const IrOperand *destination = &stmt->vector->operands[SLOT_D];
  return destination->kind == IR_SCALAR ? destination->scalar->temp : NULL;
}

static void add_traits(void *context, IrExpr **slot) {
  *(unsigned *)context |= (*slot)->traits;
}

unsigned ir_stmt_traits(IrStmt *stmt) {
  unsigned traits = 0;
  ir_visit_slots(stmt, add_traits, &traits);
  return traits;
}

void ir_visit_written(IrStmt *stmt, IrObjectVisitor *visit, void *context) {
  const IrOperand *d = stmt->vector ? &stmt->vector->operands[SLOT_D] : NULL;
  const IrChannel *channel = stmt->kind == IR_WRITE       ? stmt->channel
                             : d && d->kind == IR_CHANNEL ? d->channel
                                                          : NULL;
  if (stmt->kind == IR_STORE || stmt->kind == IR_SNAP) visit(context, stmt->place.object);
  if (stmt->kind == IR_BULK && !packing_is_burst(stmt->packing)) visit(context, stmt->walk->start.object);
  if (d && d->kind == IR_WALK) visit(context, d->walk.start.object);
  if (channel && channel->kind != CHANNEL_SOCKET) visit(context, channel->walk.start.object);
}

// The search ends at the first inner loop, so that a deep nest is not walked once for each level.
static bool has_loop(const IrBlock *block) {
  IR_EACH (stmt, *block) {
    if (stmt->kind == IR_FOR || stmt->kind == IR_LOOP) return true;
    for (size_t k = 0; ir_nested_block(stmt, k); k++)
      if (has_loop(ir_nested_block(stmt, k))) return true;
  }
  return false;
}

bool ir_is_innermost_loop(IrStmt *stmt) {
  return (stmt->kind == IR_FOR || stmt->kind == IR_LOOP) && !has_loop(&stmt->body);
}

bool ir_constant_turns(const IrStmt *stmt, int64_t *turns) {
  if (stmt->kind != IR_FOR || !stmt->limit || stmt->value->kind != EXPR_CONST ||
      stmt->limit->kind != EXPR_CONST)
    return false;
  *turns = ir_const_value(stmt->limit) - ir_const_value(stmt->value);
  return true;
}

bool ir_vector_waits(const IrVector *vector) {
  for (int slot = SLOT_D; slot < SLOT_S; slot++) {
    const IrOperand *operand = &vector->operands[slot];
    if (operand->kind == IR_CHANNEL && ir_channel_waits(operand->channel)) return true;
  }
  return false;
}

bool ir_is_threaded_transfer(const IrStmt *stmt) {
  return stmt->kind == IR_VECTOR && stmt->threaded && ir_vector_waits(stmt->vector);
}

typedef struct ChannelWalk {
  IrChannelVisitor *visit;
  void *context;
} ChannelWalk;

static void visit_read(void *context, const IrExpr *expr) {
  const ChannelWalk *walk = context;
  if (expr->kind == EXPR_READ) walk->visit(walk->context, expr->channel, false);
}

void ir_visit_channels(IrStmt *stmt, IrChannelVisitor *visit, void *context) {
  ir_visit_exprs(stmt, visit_read, &(ChannelWalk){visit, context});
  if (stmt->kind == IR_WRITE || stmt->kind == IR_FLUSH || stmt->kind == IR_FLIP)
    visit(context, stmt->channel, true);
  if (stmt->kind == IR_BULK) visit(context, stmt->channel, packing_is_burst(stmt->packing));
  for (int slot = SLOT_D; stmt->vector && slot < SLOT_S; slot++)
    if (stmt->vector->operands[slot].kind == IR_CHANNEL)
      visit(context, stmt->vector->operands[slot].channel, slot == SLOT_D);
}

static void note_channel(void *context, const IrChannel *channel, bool writes) {
  (void)channel;
  (void)writes;
  *(bool *)context = true;
}

bool ir_moves_elements(IrStmt *stmt) {
  bool moves = false;
  ir_visit_channels(stmt, note_channel, &moves);
  return moves;
}

static void note_waiting(void *context, const IrChannel *channel, bool writes) {
  (void)writes;
  *(bool *)context |= ir_channel_waits(channel);
}

bool ir_stmt_waits(IrStmt *stmt) {
  bool waits = false;
  ir_visit_channels(stmt, note_waiting, &waits);
  return waits;
}

IrStmt *ir_await_sleep(const IrStmt *stmt) {
  IrStmt *last = stmt->kind == IR_LOOP && stmt->body.count ? stmt->body.items[stmt->body.count - 1] : NULL;
  return last && last->kind == IR_SLEEP ? last : NULL;
}

// An absolute place may be any object.
static bool is_awaited(const IrObject *object) {
  return !object || object->is_awaited;
}

static void note_awaited(void *context, const IrChannel *channel, bool writes) {
  if (channel->kind == CHANNEL_SOCKET) channel = writes ? channel->outbox : NULL;
  if (!channel) return;
  *(bool *)context |=
      (channel->block && channel->block->is_awaited) || (writes && is_awaited(channel->walk.start.object));
}

bool ir_changes_awaited(const IrProgram *program, IrStmt *stmt) {
  if (!program->awaits) return false;
  const IrOperand *d = stmt->vector ? &stmt->vector->operands[SLOT_D] : NULL;
  bool changes = ((stmt->kind == IR_STORE || stmt->kind == IR_SNAP) && is_awaited(stmt->place.object)) ||
                 (d && d->kind == IR_WALK && is_awaited(d->walk.start.object));
  ir_visit_channels(stmt, note_awaited, &changes);
  return changes;
}

IrExpr *ir_bare(IrExpr *expr) {
  return expr->kind == EXPR_OP && expr->op == IR_COPY ? expr->args[0] : expr;
}

bool ir_same_expr(IrExpr *a, IrExpr *b) {
  a = ir_bare(a);
  b = ir_bare(b);
  if (a->kind != b->kind || a->size != b->size || type_words(a->type) != type_words(b->type)) return false;
  switch (a->kind) {
  case EXPR_CONST: return a->bits == b->bits;
  case EXPR_TEMP: return a->temp == b->temp;
  case EXPR_ADDRESS:
  case EXPR_LOAD: return a->place.object == b->place.object && ir_same_expr(a->place.offset, b->place.offset);
  case EXPR_READ: return false;
  case EXPR_OP: break;
  }
  bool same = ir_opcode(a) == ir_opcode(b);
  for (int k = 0; same && k < a->arg_count; k++) same = ir_same_expr(a->args[k], b->args[k]);
  return same;
}

static void measure_slot(void *context, IrExpr **slot) {
  *(size_t *)context += (*slot)->size;
}

static void measure_stmt(void *context, IrStmt *stmt) {
  ++*(size_t *)context;
  ir_visit_slots(stmt, measure_slot, context);
}

size_t ir_block_size(const IrBlock *block) {
  size_t size = 0;
  ir_visit_block(block, measure_stmt, &size);
  return size;
}

static IrStmt *copy_stmt(IrProgram *program, IrStmt *stmt) {
  Arena *arena = program->arena;
  IrStmt *copy = arena_copy(arena, stmt, sizeof *stmt);
  copy->args = (__typeof__(copy->args)){0};
  VEC_EACH (argument, stmt->args) VEC_PUSH(arena, copy->args, *argument);
  copy->arms = (__typeof__(copy->arms)){0};
  for (size_t k = 0; k < stmt->arms.count; k++) VEC_PUSH(arena, copy->arms, (IrBlock){0});
  copy->body = copy->otherwise = (IrBlock){0};
  for (size_t k = 0; ir_nested_block(stmt, k); k++)
    ir_copy_block(program, ir_nested_block(copy, k), ir_nested_block(stmt, k));
  if (stmt->walk) copy->walk = arena_copy(arena, stmt->walk, sizeof *stmt->walk);
  if (stmt->vector) copy->vector = arena_copy(arena, stmt->vector, sizeof *stmt->vector);
  return copy;
}

static void mark_unexplained(void *context, IrStmt *stmt) {
  (void)context;
  stmt->is_unexplained = true;
}

void ir_keep_as_fallback(IrStmt *loop) {
  loop->scalar = true;
  ir_visit_stmt(loop, mark_unexplained, NULL);
}

void ir_copy_block(IrProgram *program, IrBlock *to, const IrBlock *from) {
  IR_EACH (stmt, *from) VEC_PUSH(program->arena, *to, copy_stmt(program, stmt));
}

void ir_append_block(IrProgram *program, IrBlock *to, const IrBlock *from) {
  IR_EACH (stmt, *from) VEC_PUSH(program->arena, *to, stmt);
}

IrExpr *ir_add_set(IrProgram *program, IrBlock *block, IrTemp *temp, IrExpr *value, Location at) {
  IrStmt *set = ir_add(program, block, IR_SET, at);
  set->temp = temp ? temp : ir_new_temp(program, value->type, NULL);
  set->value = value;
  return ir_temp(program, set->temp);
}

void ir_add_store(IrProgram *program, IrBlock *block, IrPlace place, IrExpr *value, Location at) {
  IrStmt *store = ir_add(program, block, IR_STORE, at);
  store->place = place;
  store->value = value;
}

IrPlace ir_new_cell(IrProgram *program, const char *name, ScalarType type, Location at) {
  IrObject *cell = ir_new_object(program, STORAGE_HIDDEN, name ? name : "cell", type, 1);
  cell->at = at;
  return (IrPlace){cell, ir_const(program, TYPE_I16, 0)};
}

typedef struct CallSearch {
  const IrProgram *program;
  bool *seen;
  IrFunctionList found;
} CallSearch;

static void reach_function(CallSearch *reach, IrFunction *function);

static void reach_callees(void *context, IrStmt *stmt) {
  if (stmt->kind == IR_CALL) reach_function(context, stmt->function);
  if (stmt->kind != IR_DISPATCH) return;
  VEC_EACH (handler, stmt->dispatch->handlers) reach_function(context, handler->function);
}

static void reach_function(CallSearch *reach, IrFunction *function) {
  if (!function || reach->seen[function->id]) return;
  reach->seen[function->id] = true;
  ir_visit_block(&function->body, reach_callees, reach);
  VEC_PUSH(reach->program->arena, reach->found, function);
}

IrFunctionList ir_live_functions(const IrProgram *program) {
  CallSearch reach = {.program = program,
                      .seen = ARENA_ARRAY(program->arena, bool, program->functions.count)};
  reach_function(&reach, program->main);
  reach_function(&reach, program->teardown);
  return reach.found;
}
