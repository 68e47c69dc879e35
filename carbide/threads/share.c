// Moving to memory the temps through which threads could see one another's writes.
//
// In `parallel { v <- rx[]; tx[] <- v; }` one arm assigns the local `v` while another reads it. Later passes
// take a temp to change only where their own thread assigns it, and may copy it or keep it in a register. So
// each such temp becomes a cell, which is a hidden variable of one element, and each use of it becomes a load
// or a store. A temp that the threads only read stays a temp, and so does a loop's index.
#include "base/table.h"
#include "ir/cues.h"
#include "threads/threads.h"

typedef struct TempSighting {
  const void *thread; // the first that named it
  bool in_several, assigned, is_index;
} TempSighting;

typedef struct Sharing {
  IrProgram *program;
  IrFunction *function;
  Arena scratch;   // holds `sightings` and `seen`
  Table sightings; // by temp, for the statement under study
  const void *thread;
  const IrStmt *skipped;
  VEC(IrTemp *) seen;
  Table cells; // by temp
} Sharing;

static TempSighting *sight(Sharing *sharing, IrTemp *temp) {
  Arena *arena = &sharing->scratch;
  TempSighting *sighting = table_get(&sharing->sightings, &temp->id, sizeof temp->id);
  if (!sighting) {
    sighting = ARENA_NEW(arena, TempSighting);
    sighting->thread = sharing->thread;
    table_put(arena, &sharing->sightings, &temp->id, sizeof temp->id, sighting);
    VEC_PUSH(arena, sharing->seen, temp);
  }
  sighting->in_several |= sighting->thread != sharing->thread;
  return sighting;
}

static void sight_expr(void *context, const IrExpr *expr) {
  if (expr->kind == EXPR_TEMP) sight(context, expr->temp);
}

static void sight_block(Sharing *sharing, const IrBlock *block) {
  IR_EACH (stmt, *block) {
    if (stmt == sharing->skipped) continue;
    ir_visit_exprs(stmt, sight_expr, sharing);
    if (stmt->temp) {
      TempSighting *sighting = sight(sharing, stmt->temp);
      sighting->assigned = true;
      sighting->is_index |= stmt->kind == IR_FOR;
    }
    for (size_t k = 0; ir_nested_block(stmt, k); k++) sight_block(sharing, ir_nested_block(stmt, k));
  }
}

static IrPlace *cell_of(const Sharing *sharing, const IrTemp *temp) {
  return temp ? table_get(&sharing->cells, &temp->id, sizeof temp->id) : NULL;
}

// The arms of a `parallel` run beside one another, and a spawned body beside the rest of its function.
static void find_shared(void *context, IrStmt *stmt) {
  Sharing *sharing = context;
  if (stmt->kind != IR_PARALLEL && stmt->kind != IR_SPAWN) return;
  sharing->scratch = (Arena){0};
  sharing->sightings = (Table){0};
  sharing->seen = (__typeof__(sharing->seen)){0};
  sharing->skipped = stmt;
  for (size_t k = 0; ir_nested_block(stmt, k); k++) {
    sharing->thread = ir_nested_block(stmt, k);
    sight_block(sharing, ir_nested_block(stmt, k));
  }
  if (stmt->kind == IR_SPAWN && sharing->seen.count) {
    sharing->thread = NULL;
    VEC_EACH (param, sharing->function->params) sight(sharing, *param)->assigned = true;
    sight_block(sharing, &sharing->function->body);
  }
  VEC_EACH (seen, sharing->seen) {
    IrTemp *temp = *seen;
    const TempSighting *sighting = table_get(&sharing->sightings, &temp->id, sizeof temp->id);
    if (!sighting->in_several || !sighting->assigned || sighting->is_index || cell_of(sharing, temp))
      continue;
    Arena *arena = sharing->program->arena;
    IrPlace cell = ir_new_cell(sharing->program, temp->name, temp->type, stmt->at);
    cell.object->is_shared = true;
    temp->cell = cell.object;
    table_put(arena, &sharing->cells, &temp->id, sizeof temp->id, arena_copy(arena, &cell, sizeof cell));
  }
  arena_free(&sharing->scratch);
}

static IrExpr *load_shared(void *context, IrExpr *expr) {
  Sharing *sharing = context;
  IrPlace *cell = expr->kind == EXPR_TEMP ? cell_of(sharing, expr->temp) : NULL;
  return cell ? ir_load(sharing->program, expr->type, *cell) : expr;
}

static void move_to_cells(Sharing *sharing, IrBlock *out, IrBlock block) {
  IrProgram *program = sharing->program;
  IR_EACH (stmt, block) {
    ir_rewrite_stmt(program, stmt, load_shared, sharing);
    stmt->cues = ir_rewrite_cues(program, stmt->cues, load_shared, sharing);
    for (size_t k = 0; ir_nested_block(stmt, k); k++) {
      IrBlock nested = {0};
      move_to_cells(sharing, &nested, *ir_nested_block(stmt, k));
      *ir_nested_block(stmt, k) = nested;
    }
    VEC_PUSH(program->arena, *out, stmt);
    IrPlace *cell = cell_of(sharing, stmt->temp);
    if (cell && stmt->kind == IR_SET) {
      stmt->kind = IR_STORE;
      stmt->place = *cell;
      stmt->temp = NULL;
    } else if (cell) {
      stmt->temp = ir_new_temp(program, stmt->temp->type, NULL);
      ir_add_store(program, out, *cell, ir_temp(program, stmt->temp), stmt->at);
    }
  }
}

static void share_in_function(IrProgram *program, IrFunction *function) {
  Sharing sharing = {.program = program, .function = function};
  ir_visit_block(&function->body, find_shared, &sharing);
  if (!sharing.cells.count) return;
  IrBlock body = {0};
  VEC_EACH (param, function->params) {
    IrPlace *cell = cell_of(&sharing, *param);
    if (cell) ir_add_store(program, &body, *cell, ir_temp(program, *param), function->at);
  }
  move_to_cells(&sharing, &body, function->body);
  function->body = body;
}

void share_temps(IrProgram *program) {
  IrFunctionList functions = ir_live_functions(program);
  VEC_EACH (function, functions) share_in_function(program, *function);
}
