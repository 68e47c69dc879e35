// Finding what the conditions of `await`s read.
//
// A thread in an `await` sleeps, and costs no cycles. Whatever may change its condition wakes it, and it
// tests again. This pass marks each object that some condition loads as *awaited*. From those marks, the
// vectorizer keeps a transfer on a microthread from changing one unseen, and the cutting into tasks adds the
// waking.
//
// The clock and the routers' registers change with no statement to do the waking. A condition that reads one
// of them *polls*: its thread wakes itself, and so tests again after each other task that is ready.
#include "threads/threads.h"

typedef struct Conditions {
  IrProgram *program;
  bool *is_loaded, *is_stored; // by the ID of an object that is no alias
  uint32_t *searched_for;      // by function ID: the number of the last condition that called it
  uint32_t count;
  bool loads_pinned, loads_any;
  IrStmt *sleep;
} Conditions;

static bool changes_by_itself(int64_t address, int64_t words) {
  return window_reaches_routing(address, words) ||
         (address < WINDOW_CLOCK + WINDOW_CLOCK_WORDS && address + words > WINDOW_CLOCK);
}

// An absolute place may be any variable, unless its constant part shows it to be a register.
static void note_absolute(Conditions *conditions, const IrExpr *address) {
  if (address->kind == EXPR_OP && address->op == IR_ADD) address = address->args[1];
  bool is_register =
      address->kind == EXPR_CONST && address->bits >= WINDOW_FIRST && address->bits < WINDOW_END;
  conditions->loads_any |= !is_register;
  conditions->loads_pinned |= is_register;
  conditions->sleep->polls |= is_register && changes_by_itself(address->bits, 1);
}

static void note_load(void *context, const IrExpr *expr) {
  Conditions *conditions = context;
  if (expr->kind != EXPR_LOAD) return;
  const IrObject *object = expr->place.object;
  if (!object) {
    note_absolute(conditions, expr->place.offset);
    return;
  }
  const IrObject *root = ir_root(object);
  conditions->is_loaded[root->id] = true;
  if (root->address == NO_INDEX) return;
  conditions->loads_pinned = true;
  conditions->sleep->polls |= changes_by_itself(root->address + object->alias_offset, object->words);
}

// What a condition stores to is its own, and must not wake it.
static void search_condition(void *context, IrStmt *stmt) {
  Conditions *conditions = context;
  ir_visit_exprs(stmt, note_load, conditions);
  if (stmt->kind == IR_STORE) conditions->is_stored[ir_root(stmt->place.object)->id] = true;
  if (stmt->kind != IR_CALL || conditions->searched_for[stmt->function->id] == conditions->count) return;
  conditions->searched_for[stmt->function->id] = conditions->count;
  ir_visit_block(&stmt->function->body, search_condition, conditions);
}

static void find_condition(void *context, IrStmt *stmt) {
  Conditions *conditions = context;
  IrStmt *sleep = ir_await_sleep(stmt);
  if (!sleep) return;
  conditions->sleep = sleep;
  conditions->count++;
  ir_visit_block(&stmt->body, search_condition, conditions);
}

void find_awaited(IrProgram *program) {
  Arena *arena = program->arena;
  Conditions conditions = {program, ARENA_ARRAY(arena, bool, program->objects.count),
                           ARENA_ARRAY(arena, bool, program->objects.count),
                           .searched_for = ARENA_ARRAY(arena, uint32_t, program->functions.count)};
  IrFunctionList functions = ir_live_functions(program);
  VEC_EACH (function, functions) ir_visit_block(&(*function)->body, find_condition, &conditions);
  VEC_EACH (object, program->objects) {
    const IrObject *root = ir_root(*object);
    bool is_reached = conditions.is_loaded[root->id] ||
                      (conditions.loads_any && root->storage != STORAGE_HIDDEN) ||
                      (conditions.loads_pinned && root->address != NO_INDEX);
    (*object)->is_awaited = is_reached && !conditions.is_stored[root->id];
    program->awaits |= (*object)->is_awaited;
  }
}
