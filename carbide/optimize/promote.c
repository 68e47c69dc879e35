// Keeping a top-level variable in a register through a loop.
//
// In `while (n < 1024 && x[n] == 0) n += 1;` each turn loads n three times. Here it is loaded once, before
// the loop, and a temp serves all the reads. Each store stays, since it takes only a cycle. So memory is
// right at every moment, for a `print`, for `watch=`, and for a run that stops.
//
// Nothing else may write the variable meanwhile. That rules out a loop that waits or calls, and a variable
// that another thread writes. It also rules out a flag that the loop may be polling for the host: unless the
// loop runs through a whole range, each turn must compute the variable from its old value.
#include "ir/cues.h"
#include "optimize/passes.h"
#include "threads/threads.h"

// Each holds a register for the whole loop. Past the other figures, the search would take too long.
enum { MOST_PROMOTED = 4, MOST_CANDIDATES = 32, LARGEST_LOOP = 2000 };

typedef struct Candidate {
  IrExpr *load;
  Location at;
  int reads;
  bool is_safe;    // loading it before the loop cannot fail where the loop would not
  bool is_updated; // each turn computes it from its old value
  bool is_spoiled; // a store under another name may reach it
  IrTemp *temp;
} Candidate;

typedef struct Promoter {
  IrProgram *program;
  IrStmt *loop, *stmt;
  bool is_closed, is_bounded;
  bool always_runs; // the statement in hand
  Candidate candidates[MOST_CANDIDATES];
  size_t count;
} Promoter;

static void note_control(void *context, IrStmt *stmt) {
  Promoter *promoter = context;
  bool is_plain = stmt->kind <= IR_CONTINUE || stmt->kind == IR_VECTOR || ir_is_probe(stmt);
  promoter->is_closed &= is_plain && stmt->kind != IR_CALL && !ir_stmt_waits(stmt);
  promoter->is_bounded &= stmt->kind != IR_LOOP && stmt->kind != IR_BREAK && stmt->kind != IR_RETURN &&
                          (stmt->kind != IR_FOR || stmt->limit);
}

static Candidate *find_candidate(Promoter *promoter, IrExpr *load) {
  for (size_t k = 0; load->kind == EXPR_LOAD && k < promoter->count; k++)
    if (ir_same_expr(promoter->candidates[k].load, load)) return &promoter->candidates[k];
  return NULL;
}

static IrExpr *stored_place(const Promoter *promoter, const IrStmt *store) {
  return ir_load(promoter->program, store->value->type, store->place);
}

static void note_load(void *context, const IrExpr *expr) {
  Promoter *promoter = context;
  if (expr->kind != EXPR_LOAD || (expr->traits & TRAITS_ORDERED) ||
      (expr->place.offset->traits & TRAIT_LOADS) ||
      ir_root(expr->place.object)->storage != STORAGE_EXPORTED ||
      others_may_write(promoter->loop, expr->place.object) ||
      assigns_any_of(promoter->loop, expr->place.offset))
    return;
  IrExpr *load = ir_load(promoter->program, expr->type, expr->place);
  Candidate *candidate = find_candidate(promoter, load);
  if (!candidate && promoter->count == MOST_CANDIDATES) return;
  if (!candidate) {
    candidate = &promoter->candidates[promoter->count++];
    *candidate = (Candidate){.load = load, .at = promoter->stmt->at};
  }
  candidate->reads++;
  candidate->is_safe |= !(load->traits & TRAIT_MAY_FAIL) || (promoter->always_runs && candidate->reads == 1);
}

// Only the reads that each turn is likely to make are worth a register.
static void find_candidates(Promoter *promoter) {
  int64_t turns;
  promoter->always_runs = ir_constant_turns(promoter->loop, &turns) && turns > 0;
  IR_EACH (stmt, promoter->loop->body) {
    promoter->stmt = stmt;
    if (!ir_is_probe(stmt)) ir_visit_exprs(stmt, note_load, promoter);
    promoter->always_runs &= stmt->kind == IR_SET || stmt->kind == IR_STORE || ir_is_probe(stmt);
    IrExpr *value = stmt->kind == IR_STORE ? ir_bare(stmt->value) : NULL;
    Candidate *stored = value ? find_candidate(promoter, stored_place(promoter, stmt)) : NULL;
    if (stored) stored->is_updated |= value->kind == EXPR_OP && ir_same_expr(value->args[0], stored->load);
  }
}

static bool may_reach(const IrStmt *store, const IrExpr *load) {
  const IrExpr *from = store->place.offset, *to = load->place.offset;
  if (store->place.object != load->place.object || from->kind != EXPR_CONST || to->kind != EXPR_CONST)
    return true;
  return from->bits < to->bits + (uint32_t)type_words(load->type) &&
         to->bits < from->bits + (uint32_t)type_words(store->value->type);
}

static void note_written(void *context, IrObject *object) {
  Promoter *promoter = context;
  const IrStmt *stmt = promoter->stmt;
  const Candidate *own =
      stmt->kind == IR_STORE ? find_candidate(promoter, stored_place(promoter, stmt)) : NULL;
  for (Candidate *candidate = promoter->candidates; candidate < promoter->candidates + promoter->count;
       candidate++)
    candidate->is_spoiled |= candidate != own &&
                             (!object || ir_may_overlap(object, candidate->load->place.object)) &&
                             (stmt->kind != IR_STORE || may_reach(stmt, candidate->load));
}

static void note_writes(void *context, IrStmt *stmt) {
  ((Promoter *)context)->stmt = stmt;
  ir_visit_written(stmt, note_written, context);
}

// The busiest that has no temp yet, or NULL.
static Candidate *next_choice(Promoter *promoter) {
  Candidate *best = NULL;
  for (Candidate *candidate = promoter->candidates; candidate < promoter->candidates + promoter->count;
       candidate++)
    if (!candidate->temp && candidate->is_safe && !candidate->is_spoiled &&
        (promoter->is_bounded || candidate->is_updated) && (!best || candidate->reads > best->reads))
      best = candidate;
  return best;
}

static IrExpr *read_temp(void *context, IrExpr *expr) {
  Promoter *promoter = context;
  const Candidate *candidate = find_candidate(promoter, expr);
  return candidate && candidate->temp ? ir_temp(promoter->program, candidate->temp) : expr;
}

static void use_temps(Promoter *promoter, IrBlock *block) {
  IrProgram *program = promoter->program;
  IrBlock out = {0};
  IR_EACH (stmt, *block) {
    const Candidate *stored =
        stmt->kind == IR_STORE ? find_candidate(promoter, stored_place(promoter, stmt)) : NULL;
    if (!ir_is_probe(stmt)) ir_rewrite_stmt(program, stmt, read_temp, promoter);
    use_temps(promoter, &stmt->body);
    use_temps(promoter, &stmt->otherwise);
    if (stored && stored->temp) {
      stmt->value = ir_add_set(program, &out, stored->temp, stmt->value, stmt->at);
      out.items[out.count - 1]->copies = stmt->copies;
      ir_pass_cues_to(stmt, out.items[out.count - 1]);
    }
    VEC_PUSH(program->arena, out, stmt);
  }
  *block = out;
}

static void promote_in_loop(IrProgram *program, IrBlock *before, IrStmt *loop) {
  Promoter promoter = {.program = program, .loop = loop, .is_closed = true, .is_bounded = true};
  ir_visit_stmt(loop, note_control, &promoter);
  if (!promoter.is_closed || ir_block_size(&loop->body) > LARGEST_LOOP) return;
  find_candidates(&promoter);
  ir_visit_stmt(loop, note_writes, &promoter);
  int chosen = 0;
  for (Candidate *candidate; chosen < MOST_PROMOTED && (candidate = next_choice(&promoter)); chosen++) {
    candidate->temp = ir_new_temp(program, candidate->load->type, candidate->load->place.object->name);
    ir_add_set(program, before, candidate->temp, candidate->load, candidate->at);
  }
  if (chosen) use_temps(&promoter, &loop->body);
}

// An outer loop would hold its registers through the inner ones, which need them more.
static void promote_in_block(IrProgram *program, IrBlock *block) {
  IrBlock out = {0};
  IR_EACH (stmt, *block) {
    for (size_t k = 0; ir_nested_block(stmt, k); k++) promote_in_block(program, ir_nested_block(stmt, k));
    size_t first = out.count;
    if (ir_is_innermost_loop(stmt)) promote_in_loop(program, &out, stmt);
    VEC_PUSH(program->arena, out, stmt);
    ir_pass_cues_to(stmt, out.items[first]);
  }
  *block = out;
}

void promote_variables(IrProgram *program) {
  if (program->compact) return;
  IrFunctionList functions = ir_live_functions(program);
  VEC_EACH (function, functions) promote_in_block(program, &(*function)->body);
}
