// Selecting the statements of one thread: branches, loops, assignments and probes.
#include "backend/select/select.h"

// Guesses at how often a loop turns, and a cap that keeps deep nests from overflowing.
enum { USUAL_TURNS = 10, ENDLESS_TURNS = 100 };
#define MAX_WEIGHT 1e30

static void jump_to(Selector *selector, Block *target) {
  end_block(selector, END_GOTO, target, NULL, new_block(selector));
}

void select_if(Selector *selector, const TaskStep *step) {
  Block *yes = new_block(selector), *no = new_block(selector), *join = new_block(selector);
  bool opposite = select_condition(selector, step->stmt->value);
  double weight = selector->weight;
  selector->weight = weight / 2;
  end_block(selector, END_BRANCH, opposite ? yes : no, opposite ? no : yes, yes);
  select_steps(selector, &step->body);
  end_block(selector, END_GOTO, join, NULL, no);
  select_steps(selector, &step->otherwise);
  selector->weight = weight;
  fall_into(selector, join);
}

// Counts the turns before the first, so that each costs one `loop16`. Returns how the loop is entered.
static BlockEnding count_turns(Selector *selector, const IrStmt *stmt, Arg first, SelectedLoop *loop) {
  int64_t turns;
  if (ir_constant_turns(stmt, &turns)) {
    loop->turns = (uint32_t)turns;
    ScalarType type = loop->turns > UINT16_MAX ? TYPE_U32 : TYPE_U16;
    loop->counter = in_register(selector, type, arg_immediate(loop->turns)).reg;
    return END_GOTO;
  }
  ScalarType type = stmt->temp->type;
  bool wide = type_words(type) == 2;
  Arg limit = select_operand(selector, stmt->limit), counter = new_value(selector, type);
  add_instr(selector, wide ? OP_LTE32 : OP_LTE16, (Arg){.kind = ARG_PREDICATE}, limit, first);
  if (arg_equal(first, arg_immediate(0)))
    add_move(selector, type, counter, limit);
  else
    add_instr(selector, wide ? OP_SUB32 : OP_SUB16, counter, limit, first);
  loop->counter = counter.reg;
  if (!wide) {
    loop->total = new_value(selector, type).reg;
    add_move(selector, type, arg_register(loop->total), counter);
  }
  return END_BRANCH;
}

static void select_latch(Selector *selector, const IrStmt *stmt, const SelectedLoop *loop) {
  selector->at = stmt->at;
  fall_into(selector, loop->latch);
  if (stmt->kind == IR_FOR) {
    Arg index = temp_arg(selector, stmt->temp);
    add_instr(selector, type_words(stmt->temp->type) == 2 ? OP_ADD32 : OP_ADD16, index, index,
              arg_immediate(1));
  }
  if (loop->counter) {
    Opcode opcode = type_words(loop->counter->type) == 2 ? OP_LOOP32 : OP_LOOP16;
    add_instr(selector, opcode, arg_register(loop->counter), (Arg){0}, (Arg){0});
  }
}

void select_loop(Selector *selector, const TaskStep *step) {
  const IrStmt *stmt = step->stmt;
  SelectedLoop loop = {.latch = new_block(selector), .exit = new_block(selector)};
  Block *top = new_block(selector);
  BlockEnding entering = END_GOTO;
  if (stmt->kind == IR_FOR) {
    Arg first = select_operand(selector, stmt->value);
    if (stmt->limit) entering = count_turns(selector, stmt, first, &loop);
    if (loop.counter && stmt->temp->name)
      loop.counter->name = arena_printf(selector->backend->arena, "%s_left", stmt->temp->name);
    add_move(selector, stmt->temp->type, temp_arg(selector, stmt->temp), first);
  }
  Selector outer = *selector;
  selector->weight *= loop.turns ? loop.turns : stmt->forever ? ENDLESS_TURNS : USUAL_TURNS;
  if (selector->weight > MAX_WEIGHT) selector->weight = MAX_WEIGHT;
  selector->loop = &loop;
  end_block(selector, entering, top, loop.exit, top);
  select_steps(selector, &step->body);
  select_latch(selector, stmt, &loop);
  selector->weight = outer.weight;
  selector->loop = outer.loop;
  if (loop.counter)
    end_block(selector, END_COUNT, loop.exit, top, loop.exit);
  else
    end_block(selector, END_GOTO, top, NULL, loop.exit);
}

static void select_return(Selector *selector, const IrStmt *stmt) {
  if (stmt->value && selector->result) select_into(selector, arg_memory(selector->result, 0), stmt->value);
  jump_to(selector, selector->epilogue);
}

// No value has an index register, so none needs an instruction of its own when registers run short.
static void select_probe(Selector *selector, const IrStmt *stmt) {
  size_t conditions = stmt->value ? 1 : 0, count = conditions + stmt->args.count;
  Instr **values = ARENA_ARRAY(selector->backend->arena, Instr *, count);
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
  case IR_ASSERT: select_probe(selector, stmt); break;
  case IR_VECTOR: select_vector(selector, stmt, NULL); break;
  case IR_FLUSH:
  case IR_FLIP:
  case IR_REWIND:
  case IR_SNAP:
  case IR_RESUME: select_channel_command(selector, stmt); break;
  default: break; // the task form has steps of its own for the rest
  }
}
