// What the cutting must know beforehand: which code waits, and which temps several threads share.
//
// Code waits if it can give way to other tasks: it has a threaded transfer, an `await` or a dispatch without
// `forever`, or calls a function that has. That decides how each arm of a `parallel` is run. An arm with
// tasks of its own is another routine, with its own registers, so a temp that it shares with its parent must
// live in memory. Such a temp is a loop's index or is only read by the arms, as threads/share.c has moved the
// others.
#include "tasks/cutter.h"

static Effects block_effects(Cutting *shared, IrStmt *const *statements, size_t count);

static void add_effects(Effects *to, Effects more) {
  to->waits |= more.waits;
  to->starts |= more.starts;
  to->wakes |= more.wakes;
}

Effects statement_effects(Cutting *shared, IrStmt *stmt) {
  Effects effects = {.wakes = ir_changes_awaited(shared->tasks->program, stmt)};
  switch (stmt->kind) {
  case IR_VECTOR: return (Effects){.waits = ir_is_threaded_transfer(stmt), .wakes = effects.wakes};
  case IR_SLEEP: return (Effects){.waits = true};
  case IR_CALL: return function_effects(shared, stmt->function);
  case IR_SPAWN: return (Effects){.starts = true};
  case IR_DISPATCH:
    if (stmt->dispatch->forever) return (Effects){.starts = true};
    effects.waits = true;
    VEC_EACH (handler, stmt->dispatch->handlers) {
      add_effects(&effects, function_effects(shared, handler->function));
    }
    return effects;
  default:
    add_effects(&effects, block_effects(shared, stmt->body.items, stmt->body.count));
    add_effects(&effects, block_effects(shared, stmt->otherwise.items, stmt->otherwise.count));
    VEC_EACH (arm, stmt->arms) add_effects(&effects, block_effects(shared, arm->items, arm->count));
    return effects;
  }
}

static Effects block_effects(Cutting *shared, IrStmt *const *statements, size_t count) {
  Effects effects = {0};
  for (size_t i = 0; i < count; i++) add_effects(&effects, statement_effects(shared, statements[i]));
  return effects;
}

Effects function_effects(Cutting *shared, const IrFunction *function) {
  FunctionFacts *facts = &shared->functions[function->id];
  if (!facts->known) facts->effects = block_effects(shared, function->body.items, function->body.count);
  facts->known = true;
  return facts->effects;
}

bool ends_alone(const Cutting *shared, IrStmt *stmt) {
  return ir_is_threaded_transfer(stmt) && !ir_changes_awaited(shared->tasks->program, stmt);
}

ArmKind arm_kind(Cutting *shared, const IrBlock *arm) {
  if (arm->count == 0) return ARM_COMPUTE;
  if (block_effects(shared, arm->items, arm->count - 1).waits) return ARM_THREAD;
  IrStmt *last = arm->items[arm->count - 1];
  if (ends_alone(shared, last)) return ARM_TRANSFER;
  return statement_effects(shared, last).waits ? ARM_THREAD : ARM_COMPUTE;
}

const IrBlock *inherited_arm(Cutting *shared, const IrStmt *parallel) {
  for (size_t i = parallel->arms.count; i-- > 0;)
    if (arm_kind(shared, &parallel->arms.items[i]) == ARM_THREAD) return &parallel->arms.items[i];
  return NULL;
}

// ---- Sharing. A thread is known by the address of its statements.

static void see_temp(Cutting *shared, const void *thread, const IrTemp *temp) {
  if (!temp) return;
  const void **first = &shared->first_users[temp->id];
  if (!*first) *first = thread;
  shared->tasks->shared_temps[temp->id] |= *first != thread;
}

typedef struct ThreadWalk {
  Cutting *shared;
  const void *thread;
} ThreadWalk;

static void see_expr(void *context, const IrExpr *expr) {
  const ThreadWalk *walk = context;
  if (expr->kind == EXPR_TEMP) see_temp(walk->shared, walk->thread, expr->temp);
}

static void see_function(Cutting *shared, const IrFunction *function);
static void see_block(Cutting *shared, const void *thread, const IrBlock *block);

static void see_threads(Cutting *shared, const void *thread, const IrStmt *stmt) {
  if (stmt->kind == IR_SPAWN) {
    bool own_tasks = arm_kind(shared, &stmt->body) != ARM_TRANSFER;
    shared->has_rivals |= own_tasks;
    see_block(shared, own_tasks ? &stmt->body : thread, &stmt->body);
  } else if (stmt->kind == IR_PARALLEL) {
    const IrBlock *inherited = inherited_arm(shared, stmt);
    VEC_EACH (arm, stmt->arms) {
      bool own_tasks = arm != inherited && arm_kind(shared, arm) == ARM_THREAD;
      see_block(shared, own_tasks ? arm : thread, arm);
    }
  } else if (stmt->kind == IR_DISPATCH) {
    shared->has_handlers |= stmt->dispatch->forever;
    shared->dispatches[stmt->channel->input_queue]++;
    VEC_EACH (handler, stmt->dispatch->handlers) {
      if (handler->task < QUEUE_COUNT) shared->has_wavelet_handler[handler->task] = true;
      see_temp(shared, &handler->function->body, handler->wavelet);
      see_temp(shared, &handler->function->body, handler->index);
      see_function(shared, handler->function);
    }
  } else {
    see_block(shared, thread, &stmt->body);
    see_block(shared, thread, &stmt->otherwise);
  }
}

static void see_block(Cutting *shared, const void *thread, const IrBlock *block) {
  IR_EACH (stmt, *block) {
    see_temp(shared, thread, ir_assigned_temp(stmt));
    ir_visit_exprs(stmt, see_expr, &(ThreadWalk){shared, thread});
    shared->must_hold |= stmt->threaded == THREADED_FOR_BACKGROUND;
    if (stmt->kind == IR_CALL) see_function(shared, stmt->function);
    see_threads(shared, thread, stmt);
  }
}

static void see_function(Cutting *shared, const IrFunction *function) {
  FunctionFacts *facts = &shared->functions[function->id];
  if (facts->surveyed) return;
  facts->surveyed = true;
  Effects effects = function_effects(shared, function);
  shared->tasks->frames[function->id] = effects.waits || effects.starts ? FRAME_PRIVATE : FRAME_BRIEF;
  VEC_EACH (param, function->params) see_temp(shared, &function->body, *param);
  see_block(shared, &function->body, &function->body);
}

void survey_program(Cutting *shared) {
  const IrProgram *program = shared->tasks->program;
  see_function(shared, program->main);
  // The teardown handler can see the locals of `main`.
  shared->tasks->frames[program->main->id] = FRAME_PRIVATE;
  if (program->teardown) see_function(shared, program->teardown);
  shared->has_handlers |= program->teardown && program->teardown->body.count > 0;
  shared->has_rivals |= shared->has_handlers;
  shared->must_hold &= shared->has_handlers;
}
