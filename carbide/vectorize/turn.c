// Going through the statements of one turn.
//
// An assignment to a temp makes no step of its own. The temp is *bound* to an expression, which replaces it
// wherever it is read. That is the temp's own expression if it is simple arithmetic on the indexes, so that
// an offset stays affine, and otherwise a value that steps have computed. A temp that is read before it is
// bound has what the turn before left in it, as `s` has in `s <- s + x[i]`.
//
// A store becomes a move from a value. tidy.c merges that with the step that computes the value.
#include "vectorize/plan.h"

// Past this size, an expression is computed once and not wherever it is used.
enum { LARGEST_REPEATED = 32 };

const Binding *find_binding(Bindings bindings, const Binding *key) {
  for (size_t k = bindings.count; k-- > 0;) {
    const Binding *binding = &bindings.items[k];
    if (binding->temp == key->temp && (key->temp || same_operand(&binding->place, &key->place)))
      return binding;
  }
  return NULL;
}

static IrExpr *bound_value(void *context, IrExpr *expr) {
  const VectorPlan *plan = context;
  const Binding *binding =
      expr->kind == EXPR_TEMP ? find_binding(plan->bindings, &(Binding){.temp = expr->temp}) : NULL;
  return binding ? binding->value : expr;
}

IrExpr *bound_expr(VectorPlan *plan, IrExpr *expr) {
  IrExpr *bound = ir_rewrite(plan->program, expr, bound_value, plan);
  if (plan->level_count && bound->size > LARGEST_BODY) refuse(plan, REFUSE_TOO_LONG);
  return bound;
}

IrExpr *settled_expr(VectorPlan *plan, IrExpr *value) {
  IrProgram *program = plan->program;
  if (!(value->traits & TRAITS_OBSERVABLE) && value->size <= LARGEST_REPEATED && plan->level_count &&
      is_invariant(plan, value, true)) {
    touch_invariant(plan, value);
    return ir_with_origin(program, value, &plan->source->at);
  }
  StepOperand operand = plan_expr(plan, value);
  if (operand.kind == STEP_SCALAR && plan->level_count && is_invariant(plan, operand.scalar, false))
    return ir_add_set(program, &plan->setup, NULL, ir_retype(program, operand.scalar, value->type),
                      plan->source->at);
  if (operand.kind == STEP_MEMORY || operand.kind == STEP_CHANNEL) {
    plan->origin = NULL;
    operand =
        add_step(plan, operand.words == 1 ? OP_MOV16 : OP_MOV32, operand, (StepOperand){0}, (StepOperand){0});
  }
  return held_expr(plan, operand, value->type);
}

void plan_store(VectorPlan *plan, const Binding *store) {
  plan->source = store->source;
  StepOperand value = plan_expr(plan, store->value);
  VectorStep *step = add_move_step(plan, store->place, value);
  step->blends = store->blends;
  step->copies |= store->blends;
  if (store->place.kind == STEP_MEMORY)
    VEC_PUSH(plan->program->arena, plan->accesses,
             (TurnAccess){store->place, .is_certain = !store->blends, .blends = store->blends});
}

// Within a branch a store waits, as a binding, for the end of the outermost `if`.
static void plan_assignment(VectorPlan *plan, const IrStmt *stmt) {
  Binding assignment = {.temp = stmt->temp, .value = bound_expr(plan, stmt->value), .source = stmt};
  int words = type_words(stmt->value->type);
  if (stmt->kind == IR_WRITE) {
    assignment.place = (StepOperand){.kind = STEP_CHANNEL, .words = words, .channel = stmt->channel};
  } else if (stmt->kind == IR_STORE) {
    IrPlace place = {stmt->place.object, bound_expr(plan, stmt->place.offset)};
    if (!memory_operand(plan, place, words, &assignment.place)) refuse(plan, REFUSE_NOT_AFFINE);
  }
  if (plan->refusal || (plan->reached && plan_update(plan, &assignment))) return;
  if (!assignment.temp && !plan->reached) {
    plan_store(plan, &assignment);
    return;
  }
  assignment.value = settled_expr(plan, assignment.value);
  if (!assignment.temp) touch_memory(plan, &assignment.place);
  VEC_PUSH(plan->program->arena, plan->bindings, assignment);
}

void plan_block(VectorPlan *plan, IrBlock block, bool is_last) {
  for (size_t k = 0; k < block.count && !plan->refusal; k++) {
    IrStmt *stmt = block.items[k];
    plan->source = stmt;
    VEC_EACH (cue, stmt->cues) {
      if ((*cue)->kind == CUE_CALL && plan->level_count) plan->call = *cue;
      if ((*cue)->kind == CUE_INDEX && plan->reached) touch_dimension(plan, *cue);
    }
    if (stmt->kind == IR_CONTINUE) {
      if (!is_last) refuse(plan, REFUSE_LEAVES);
      return;
    }
    IrBlock rest = {.items = block.items + k + 1, .count = block.count - k - 1};
    if (stmt->kind == IR_IF && plan_branch(plan, stmt, rest, is_last)) return;
    if (stmt->kind != IR_IF && !ir_is_probe(stmt)) plan_assignment(plan, stmt);
  }
}

bool is_read_later(const VectorPlan *plan, const IrTemp *temp) {
  const Vectorizer *vectorizer = plan->vectorizer;
  return !plan->level_count || temp->id >= vectorizer->counted_temps ||
         count_reads(plan->body, temp) < vectorizer->uses[temp->id].reads;
}

static bool is_counter(Counters counters, const IrTemp *temp) {
  VEC_EACH (counter, counters)
    if (*counter == temp) return true;
  return false;
}

bool plan_steps(VectorPlan *plan) {
  Counters counters = bind_counters(plan);
  plan_block(plan, *plan->body, true);
  Bindings kept = {0};
  for (size_t k = plan->bindings.count; k-- > 0;) {
    const Binding *binding = &plan->bindings.items[k];
    if (!is_counter(counters, binding->temp) && !find_binding(kept, binding))
      VEC_PUSH(plan->program->arena, kept, *binding);
  }
  if (!plan->refusal) tidy_steps(plan, kept);
  if (plan->refusal) return false;
  if (plan->steps.count) return hide_accesses(plan);
  plan->conditions.count = 0;
  return (plan->probe && !plan->finale.count) || refuse(plan, REFUSE_NO_EFFECT);
}
