// Telling whether code has an effect, and copying it into an aside.
#include "ir/aside.h"

// The calls that lead to the code in hand, innermost first. The outermost has no function.
typedef struct CallChain {
  const IrFunction *function;
  struct CallChain *caller;
  bool uses_others; // it reaches a local of another function, so its copy serves this call alone
} CallChain;

static bool is_own_local(const IrObject *object, const CallChain *chain, uint32_t first_own) {
  object = ir_root(object);
  if (!object->owner || object->read_only || object->address != NO_INDEX) return false;
  for (; chain; chain = chain->caller)
    if (object->owner == chain->function) return true;
  return object->id >= first_own;
}

// ---- Effects

typedef struct EffectSearch {
  Arena arena;
  Table harmless; // the functions that have been searched, by ID
  CallChain *chain;
  uint32_t first_own;
  const IrStmt *found;
} EffectSearch;

static bool has_own_effect(const EffectSearch *search, IrStmt *stmt) {
  if (stmt->channel || ir_moves_elements(stmt) || stmt->kind == IR_PARALLEL || stmt->kind == IR_SPAWN ||
      stmt->kind == IR_SLEEP)
    return true;
  const IrObject *stored = stmt->place.object;
  return stmt->kind == IR_STORE && !(stored && (stored->storage == STORAGE_HIDDEN || stored->is_result ||
                                                is_own_local(stored, search->chain, search->first_own)));
}

static void search_statement(void *context, IrStmt *stmt) {
  EffectSearch *search = context;
  if (!search->found && has_own_effect(search, stmt)) search->found = stmt;
  IrFunction *callee = stmt->function;
  if (search->found || stmt->kind != IR_CALL || table_get(&search->harmless, &callee->id, sizeof callee->id))
    return;
  table_put(&search->arena, &search->harmless, &callee->id, sizeof callee->id, callee);
  CallChain call = {callee, search->chain, false};
  search->chain = &call;
  ir_visit_block(&callee->body, search_statement, search);
  search->chain = call.caller;
}

const IrStmt *ir_first_effect(const IrBlock *code, uint32_t first_own) {
  EffectSearch search = {.first_own = first_own};
  ir_visit_block(code, search_statement, &search);
  arena_free(&search.arena);
  return search.found;
}

// ---- Copying

typedef struct AsideCopier {
  IrProgram *program;
  Table *shared;            // copies of functions, by the original's ID, that any aside may call
  Table functions, objects; // this aside's own, likewise
  CallChain *chain;
  uint32_t first_own;
  IrStmt *aside;
  Table settled; // the temps that the outermost code has set or been passed
} AsideCopier;

static IrObject *object_for(AsideCopier *copier, IrObject *object) {
  if (!object || object->storage == STORAGE_ASIDE) return object;
  const IrFunction *owner = ir_root(object)->owner;
  for (CallChain *call = copier->chain; owner && call && call->function != owner; call = call->caller)
    call->uses_others = true;
  if (!is_own_local(object, copier->chain, copier->first_own)) return object;
  IrObject *copy = table_get(&copier->objects, &object->id, sizeof object->id);
  if (copy) return copy;
  copy = ir_new_object(copier->program, STORAGE_ASIDE, object->name, TYPE_U16, object->words);
  copy->alias = object_for(copier, object->alias);
  copy->alias_offset = object->alias_offset;
  table_put(copier->program->arena, &copier->objects, &object->id, sizeof object->id, copy);
  return copy;
}

// False if it was settled already.
static bool settle_temp(AsideCopier *copier, IrTemp *temp) {
  if (copier->chain->function || table_get(&copier->settled, &temp->id, sizeof temp->id)) return false;
  table_put(copier->program->arena, &copier->settled, &temp->id, sizeof temp->id, temp);
  return true;
}

static IrExpr *adopt_expr(void *context, IrExpr *expr) {
  AsideCopier *copier = context;
  IrProgram *program = copier->program;
  if (expr->kind == EXPR_TEMP && settle_temp(copier, expr->temp)) {
    VEC_PUSH(program->arena, copier->aside->args, expr);
    VEC_PUSH(program->arena, copier->aside->function->params, expr->temp);
  }
  if (expr->kind != EXPR_LOAD && expr->kind != EXPR_ADDRESS) return expr;
  IrObject *object = object_for(copier, expr->place.object);
  if (object == expr->place.object) return expr;
  return expr->kind == EXPR_ADDRESS ? ir_address(program, object)
                                    : ir_load(program, expr->type, (IrPlace){object, expr->place.offset});
}

static IrFunction *function_for(AsideCopier *copier, const IrFunction *function);

// Within an aside, another is an ordinary call.
static void adopt_statement(void *context, IrStmt *stmt) {
  AsideCopier *copier = context;
  ir_rewrite_stmt(copier->program, stmt, adopt_expr, copier);
  stmt->place.object = object_for(copier, stmt->place.object);
  if (stmt->temp) settle_temp(copier, stmt->temp);
  if (stmt->kind == IR_ASIDE) stmt->kind = IR_CALL;
  if (stmt->kind == IR_CALL) stmt->function = function_for(copier, stmt->function);
}

static void copy_body(AsideCopier *copier, IrFunction *copy, const IrBlock *body, CallChain *call) {
  call->caller = copier->chain;
  copier->chain = call;
  ir_copy_block(copier->program, &copy->body, body);
  ir_visit_block(&copy->body, adopt_statement, copier);
  copier->chain = call->caller;
}

static IrFunction *function_for(AsideCopier *copier, const IrFunction *function) {
  IrFunction *copy = table_get(copier->shared, &function->id, sizeof function->id);
  if (copy) return copy;
  copy = table_get(&copier->functions, &function->id, sizeof function->id);
  for (CallChain *call = copier->chain; copy && call; call = call->caller) call->uses_others = true;
  if (copy) return copy;
  copy = ir_new_function(copier->program, function->name, function->at);
  copy->params = function->params;
  copy->returns = function->returns;
  copy->result = function->result;
  CallChain call = {.function = function};
  copy_body(copier, copy, &function->body, &call);
  table_put(copier->program->arena, call.uses_others ? &copier->functions : copier->shared, &function->id,
            sizeof function->id, copy);
  return copy;
}

IrStmt *ir_add_aside(IrProgram *program, IrBlock *out, const IrBlock *code, uint32_t first_own, Location at) {
  IrStmt *aside = ir_add(program, out, IR_ASIDE, at);
  aside->function = ir_new_function(program, "probe", at);
  AsideCopier copier = {program, &program->aside_copies, .first_own = first_own, .aside = aside};
  copy_body(&copier, aside->function, code, &(CallChain){0});
  return aside;
}
