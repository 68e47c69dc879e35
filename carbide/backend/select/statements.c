// Selecting the statements of one thread: branches, assignments and probes.
#include "backend/select/select.h"

static void jump_to(Selector *selector, Block *target) {
  end_block(selector, END_GOTO, target, NULL, new_block(selector));
}

// Goes to `yes` or to `no`, and selects on in `following`.
static void select_branch(Selector *selector, IrExpr *condition, Block *yes, Block *no, Block *following) {
  bool opposite = strip_tests(&condition);
  Block *holds = opposite ? no : yes, *fails = opposite ? yes : no;
  if (condition->kind != EXPR_OP || condition->op < IR_AND_THEN) {
    select_condition(selector, condition);
    end_block(selector, END_BRANCH, fails, holds, following);
    return;
  }
  Block *second = new_block(selector);
  bool is_and = condition->op == IR_AND_THEN;
  select_branch(selector, condition->args[0], is_and ? second : holds, is_and ? fails : second, second);
  if (condition->cues) cues_translate(selector->backend, &selector->cues, *condition->cues);
  select_branch(selector, condition->args[1], holds, fails, following);
}

void select_if(Selector *selector, const TaskStep *step) {
  Block *yes = new_block(selector), *no = new_block(selector), *join = new_block(selector);
  double weight = selector->weight;
  yes->is_rare = step->stmt->rare_side == SIDE_BODY && !selector->backend->program->vendor_code;
  select_branch(selector, step->stmt->value, yes, no, yes);
  yes->weight = selector->weight = weight / 2;
  select_steps(selector, &step->body);
  end_block(selector, END_GOTO, join, NULL, no);
  select_steps(selector, &step->otherwise);
  selector->weight = weight;
  fall_into(selector, join);
}

static void select_return(Selector *selector, const IrStmt *stmt) {
  if (stmt->value && selector->result) select_into(selector, arg_memory(selector->result, 0), stmt->value);
  jump_to(selector, selector->epilogue);
}

static void note_probed(Selection *shared, IrObject *object) {
  if (object && object->storage != STORAGE_ASIDE)
    VEC_PUSH(shared->backend->arena, shared->backend->probed, object);
}

static void note_aside_expr(void *context, const IrExpr *expr) {
  note_probed(context, expr->place.object);
}

// Lists the functions that an aside runs, and the PE's variables that they use.
static void note_aside(void *context, IrStmt *stmt) {
  Selection *shared = context;
  IrFunction *function = stmt->function;
  ir_visit_exprs(stmt, note_aside_expr, shared);
  note_probed(shared, stmt->place.object);
  if (!function || table_get(&shared->asides, &function->id, sizeof function->id)) return;
  table_put(shared->backend->arena, &shared->asides, &function->id, sizeof function->id, function);
  ir_visit_block(&function->body, note_aside, shared);
  VEC_PUSH(shared->backend->arena, shared->backend->asides, function);
}

// No value has an index register, so none needs an instruction of its own when registers run short.
static void select_probe(Selector *selector, const IrStmt *stmt) {
  size_t conditions = stmt->value ? 1 : 0, count = conditions + stmt->args.count;
  Instr **values = ARENA_ARRAY(selector->backend->arena, Instr *, count);
  if (stmt->kind == IR_ASIDE) note_aside(selector->shared, &(IrStmt){.function = stmt->function});
  selector->role = ROLE_PROBE_CODE;
  for (size_t i = 0; i < count; i++) {
    IrExpr *expr = i < conditions ? stmt->value : stmt->args.items[i - conditions];
    Arg arg = select_operand(selector, expr);
    if (arg.kind == ARG_MEMORY && arg.reg) arg = in_register(selector, expr->type, arg);
    values[i] = instr_new(selector->backend, OP_NOP, (Arg){0}, arg, stmt->at);
    values[i]->role = ROLE_PROBE_VALUE;
    values[i]->type = expr->type;
  }
  for (size_t i = 0; i < count; i++) VEC_PUSH(selector->backend->arena, selector->block->code, values[i]);
  selector->role = ROLE_PROBE;
  add_command(selector, OP_NOP, (Arg){0}, (Arg){0})->probe = stmt;
  selector->role = ROLE_CODE;
}

void select_statement(Selector *selector, const IrStmt *stmt) {
  switch (stmt->kind) {
  case IR_SET: select_into(selector, temp_arg(selector, stmt->temp), stmt->value); break;
  case IR_STORE: select_into(selector, select_place(selector, stmt->place), stmt->value); break;
  case IR_RETURN: select_return(selector, stmt); break;
  case IR_BREAK: jump_to(selector, selector->loop->exit); break;
  case IR_CONTINUE: jump_to(selector, selector->loop->latch); break;
  case IR_PRINT:
  case IR_ASSERT:
  case IR_ASIDE: select_probe(selector, stmt); break;
  case IR_VECTOR: select_vector(selector, stmt, NULL); break;
  case IR_FLUSH:
  case IR_FLIP:
  case IR_REWIND:
  case IR_SNAP:
  case IR_RESUME: select_channel_command(selector, stmt); break;
  default: break; // the task form has steps of its own for the rest
  }
}
