// Loops that look for the largest or the least value with a test.
//
//   ∀i in [0, n) if (x[i] > m) m <- x[i];      becomes      t = m;  ∀i t = max(t, x[i]);  if (t > m) m = t;
//
// The test and the choice are two operations on m, which no vector instruction can carry, and `max` is one.
// With floats they differ in one case: the test keeps the first of -0 and +0, and `max` takes +0. So if a
// zero wins, the loop runs again as it was written.
#include "ir/scopes.h"
#include "vectorize/plan.h"
#include "vectorize/vectorize.h"

enum { FEWEST_TURNS = 8 };

typedef struct Search {
  IrStmt *test, *update;
  IrExpr *best, *value;
  bool is_max;
} Search;

// The body is assignments to temps, and then the test.
static bool find_search(IrProgram *program, const IrBlock *body, Search *search) {
  if (!body->count) return false;
  IrStmt *test = body->items[body->count - 1];
  if (test->kind != IR_IF || test->otherwise.count || test->body.count != 1) return false;
  IrStmt *update = test->body.items[0];
  const IrExpr *less = ir_bare(test->value);
  if (less->kind != EXPR_OP || less->op != IR_LT || (update->kind != IR_SET && update->kind != IR_STORE))
    return false;
  ScalarType type = less->args[0]->type;
  if (type_words(type) != type_words(update->value->type)) return false;
  IrExpr *best = update->temp ? ir_retype(program, ir_temp(program, update->temp), type)
                              : ir_load(program, type, update->place);
  bool is_max = ir_same_expr(less->args[0], best);
  *search = (Search){test, update, best, less->args[is_max], is_max};
  return ir_same_expr(less->args[!is_max], best) && ir_same_expr(search->value, update->value);
}

typedef struct Reading {
  const IrExpr *best;
  bool found;
} Reading;

static void note_reading(void *context, const IrExpr *expr) {
  Reading *reading = context;
  const IrExpr *best = reading->best;
  reading->found |= best->temp ? expr->temp == best->temp
                               : expr->kind == EXPR_LOAD && may_alias(expr->place.object, best->place.object);
}

// The loop must give the same values when it runs again, and with any m.
static bool may_run_twice(IrStmt *loop, const Search *search) {
  Reading reading = {ir_bare(search->best), false};
  ir_visit_exprs(loop, note_reading, &reading);
  ir_visit_expr(search->value, note_reading, &reading);
  IR_EACH (stmt, loop->body) {
    if (ir_stmt_traits(stmt) & TRAITS_ORDERED) return false;
    if (stmt == search->test) break;
    if (stmt->kind != IR_SET || stmt->temp == search->update->temp ||
        first_use(&loop->body, stmt->temp) != USE_SETS)
      return false;
    ir_visit_exprs(stmt, note_reading, &reading);
  }
  const IrObject *object = search->update->place.object;
  return !reading.found && !(search->best->traits & TRAITS_OBSERVABLE) &&
         !(object && others_may_write(loop, object)) && !(ir_stmt_traits(loop) & TRAITS_ORDERED) &&
         !assigns_any_of(loop, loop->value) && !assigns_any_of(loop, loop->limit);
}

static void add_search(IrProgram *program, IrBlock *out, IrStmt *loop, const Search *search) {
  ScalarType type = search->best->type;
  Location at = search->test->at;
  IrExpr *found = ir_add_set(program, out, NULL, search->best, at);
  ir_copy_block(program, out, &(IrBlock){.items = &loop, .count = 1});
  IrBlock *body = &out->items[out->count - 1]->body;
  body->count--;
  ir_add_set(program, body, found->temp,
             ir_op(program, search->is_max ? IR_MAX : IR_MIN, type, found, search->value, NULL), at);
  body->items[body->count - 1]->cues = search->test->cues;
  IrStmt *wins = ir_add(program, out, IR_IF, at);
  wins->value = ir_op(program, IR_LT, TYPE_I16, search->is_max ? search->best : found,
                      search->is_max ? found : search->best, NULL);
  IrBlock *taken = &wins->body;
  if (type_is_float(type)) {
    IrStmt *is_zero = ir_add(program, taken, IR_IF, at);
    is_zero->value = ir_op(program, IR_EQ, TYPE_I16, found, ir_const(program, type, 0), NULL);
    is_zero->rare_side = SIDE_BODY;
    ir_keep_as_fallback(loop);
    VEC_PUSH(program->arena, is_zero->body, loop);
    taken = &is_zero->otherwise;
  }
  ir_copy_block(program, taken, &search->test->body);
  taken->items[0]->value = found;
  taken->items[0]->cues = (IrCues){0};
}

static bool replace_search(IrProgram *program, IrBlock *out, IrStmt *loop) {
  int64_t turns;
  if (loop->kind != IR_FOR || !loop->limit || loop->scalar || !ir_is_innermost_loop(loop) ||
      (ir_constant_turns(loop, &turns) && turns < FEWEST_TURNS))
    return false;
  IrStmt *bare = arena_copy(program->arena, loop, sizeof *loop);
  bare->body = (IrBlock){0};
  bare->cues = (IrCues){0};
  ir_copy_block(program, &bare->body, &loop->body);
  bool had_probes = remove_probes(&bare->body);
  Search search;
  size_t first = out->count;
  if (!find_search(program, &bare->body, &search) || !may_run_twice(bare, &search) ||
      (had_probes && !rehearse_loop(program, out, loop)))
    return false;
  IR_EACH (stmt, loop->body)
    if (ir_is_probe(stmt)) ir_lose_cues(stmt->cues);
  add_search(program, out, bare, &search);
  ir_blur_loop(program, loop, out, first);
  ir_hand_cues(program, loop->cues, out, first);
  return true;
}

static void search_block(IrProgram *program, IrBlock *block) {
  IrBlock out = {0};
  IR_EACH (stmt, *block) {
    if (replace_search(program, &out, stmt)) continue;
    for (size_t k = 0; ir_nested_block(stmt, k); k++) search_block(program, ir_nested_block(stmt, k));
    VEC_PUSH(program->arena, out, stmt);
  }
  *block = out;
}

void find_extremes(IrProgram *program) {
  if (program->compact) return;
  IrFunctionList functions = ir_live_functions(program);
  VEC_EACH (function, functions) search_block(program, &(*function)->body);
}
