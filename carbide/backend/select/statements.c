// Selecting the statements of one thread: branches, loops, calls and probes.
#include "backend/select/select.h"

// Guesses at how often a loop turns, and a cap that keeps deep nests from overflowing.
enum { USUAL_TURNS = 10, ENDLESS_TURNS = 100 };
#define MAX_WEIGHT 1e30

static void jump_to(Selector *selector, Block *target) {
  end_block(selector, END_GOTO, target, NULL, new_block(selector));
}

static void select_if(Selector *selector, const IrStmt *stmt) {
  Block *yes = new_block(selector), *no = new_block(selector), *join = new_block(selector);
  bool opposite = select_condition(selector, stmt->value);
  double weight = selector->weight;
  selector->weight = weight / 2;
  end_block(selector, END_BRANCH, opposite ? yes : no, opposite ? no : yes, yes);
  select_block(selector, &stmt->body);
  end_block(selector, END_GOTO, join, NULL, no);
  select_block(selector, &stmt->otherwise);
  selector->weight = weight;
  fall_into(selector, join);
}

// Counts the turns before the first, so that each costs one `loop16`. Returns how the loop is entered.
static BlockEnding count_turns(Selector *selector, const IrStmt *stmt, Arg first, SelectedLoop *loop) {
  if (stmt->value->kind == EXPR_CONST && stmt->limit->kind == EXPR_CONST) {
    loop->turns = (uint32_t)(ir_const_value(stmt->limit) - ir_const_value(stmt->value));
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

static bool is_empty_range(const IrStmt *stmt) {
  return stmt->limit && stmt->value->kind == EXPR_CONST && stmt->limit->kind == EXPR_CONST &&
         ir_const_value(stmt->limit) <= ir_const_value(stmt->value);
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

// IR_FOR and IR_LOOP.
static void select_loop(Selector *selector, const IrStmt *stmt) {
  SelectedLoop loop = {.latch = new_block(selector), .exit = new_block(selector)};
  Block *top = new_block(selector);
  BlockEnding entering = END_GOTO;
  if (stmt->kind == IR_FOR) {
    if (is_empty_range(stmt)) return;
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
  selector->repeats = true;
  end_block(selector, entering, top, loop.exit, top);
  select_block(selector, &stmt->body);
  select_latch(selector, stmt, &loop);
  selector->weight = outer.weight;
  selector->loop = outer.loop;
  selector->repeats = outer.repeats;
  if (loop.counter)
    end_block(selector, END_COUNT, loop.exit, top, loop.exit);
  else
    end_block(selector, END_GOTO, top, NULL, loop.exit);
}

void select_body(Selector *selector, const IrFunction *function) {
  selector->epilogue = new_block(selector);
  select_block(selector, &function->body);
  fall_into(selector, selector->epilogue);
}

static Instance *select_function(const Selector *caller, IrFunction *function) {
  Backend *backend = caller->backend;
  Selection *shared = caller->shared;
  Instance *instance = ARENA_NEW(backend->arena, Instance);
  Selector selector = open_routine(caller, function, function->name, function->at);
  Routine *routine = selector.routine;
  *instance = (Instance){.routine = routine, .contended = caller->contended, .handler = caller->handler};
  selector.block->entry->is_function = true;
  routine->on_main_thread = caller->routine->on_main_thread;

  routine->return_address =
      routine_new_slot(backend, routine, TYPE_U16, arena_printf(backend->arena, "%s_return", function->name));
  if (function->returns) {
    const char *name = arena_printf(backend->arena, "%s_result", function->name);
    selector.result = instance->result = routine_new_slot(backend, routine, function->result, name);
  }
  VEC_EACH (param, function->params) {
    IrObject *slot = routine_new_slot(backend, routine, (*param)->type, (*param)->name);
    Arg value = temp_arg(&selector, *param);
    if (value.reg) value.reg->home = slot;
    add_move(&selector, slot->type, value, arg_memory(slot, 0));
    VEC_PUSH(backend->arena, instance->params, slot);
  }
  PoolMark mark = pools_open(shared);
  select_body(&selector, function);
  for (int i = 0; i < POOL_COUNT; i++) {
    instance->first[i] = mark.next[i];
    instance->peak[i] = shared->pools[i].peak;
  }
  pools_close(shared, mark);
  close_routine(&selector, END_RETURN, NULL);
  return instance;
}

// If the instance can serve this call, the pools record its use.
static bool reuse_instance(const Selector *selector, const Instance *instance) {
  if (selector->backend->frames[instance->routine->function->id] == FRAME_BRIEF) return true;
  if (function_effects(selector->shared, instance->routine->function).starts) return false;
  Pool *pools = selector->shared->pools;
  if (instance->routine->on_main_thread != selector->routine->on_main_thread) return false;
  if (instance->contended != selector->contended || instance->handler != selector->handler) return false;
  for (int i = 0; i < POOL_COUNT; i++)
    if (instance->first[i] != pools[i].next) return false;
  for (int i = 0; i < POOL_COUNT; i++)
    if (pools[i].peak < instance->peak[i]) pools[i].peak = instance->peak[i];
  return true;
}

static Instance *find_instance(Selector *selector, IrFunction *function) {
  FunctionFacts *facts = &selector->shared->functions[function->id];
  VEC_EACH (instance, facts->instances) {
    if (reuse_instance(selector, *instance)) return *instance;
  }
  Instance *instance = select_function(selector, function);
  VEC_PUSH(selector->backend->arena, facts->instances, instance);
  FrameKind *frame = &selector->backend->frames[function->id];
  bool sequential =
      instance->routine->on_main_thread && facts->instances.count == 1 && !facts->effects.starts;
  if (*frame != FRAME_BRIEF) *frame = sequential ? FRAME_SEQUENTIAL : FRAME_PRIVATE;
  return instance;
}

static void select_call(Selector *selector, const IrStmt *stmt) {
  const Instance *instance = find_instance(selector, stmt->function);
  Routine *callee = instance->routine;
  for (size_t i = 0; i < instance->params.count; i++)
    select_into(selector, arg_memory(instance->params.items[i], 0), stmt->args.items[i]);
  Arg link = arg_memory(callee->return_address, 0);
  add_instr(selector, OP_CALL, link, arg_block(ARG_LABEL, callee->blocks.items[0]), (Arg){0})->callee =
      callee;
  if (stmt->temp && instance->result)
    add_move(selector, stmt->temp->type, temp_arg(selector, stmt->temp), arg_memory(instance->result, 0));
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

static void select_statement(Selector *selector, const IrStmt *stmt) {
  if (stmt->at.source) selector->at = stmt->at;
  switch (stmt->kind) {
  case IR_SET: select_into(selector, temp_arg(selector, stmt->temp), stmt->value); break;
  case IR_STORE: select_into(selector, select_place(selector, stmt->place), stmt->value); break;
  case IR_CALL: select_call(selector, stmt); break;
  case IR_RETURN: select_return(selector, stmt); break;
  case IR_IF: select_if(selector, stmt); break;
  case IR_FOR:
  case IR_LOOP: select_loop(selector, stmt); break;
  case IR_BREAK: jump_to(selector, selector->loop->exit); break;
  case IR_CONTINUE: jump_to(selector, selector->loop->latch); break;
  case IR_PARALLEL: select_parallel(selector, stmt); break;
  case IR_SPAWN: select_spawn(selector, stmt); break;
  case IR_DISPATCH: select_dispatch(selector, stmt); break;
  case IR_PRINT:
  case IR_ASSERT: select_probe(selector, stmt); break;
  case IR_VECTOR: select_transfer(selector, stmt); break;
  case IR_FLUSH:
  case IR_FLIP:
  case IR_REWIND:
  case IR_SNAP:
  case IR_RESUME: select_channel_command(selector, stmt); break;
  case IR_WRITE: break; // the vectorizer leaves none
  }
}

void select_statements(Selector *selector, IrStmt *const *statements, size_t count) {
  for (size_t i = 0; i < count && selector->backend->instructions <= MAX_INSTRUCTIONS; i++)
    select_statement(selector, statements[i]);
}

void select_block(Selector *selector, const IrBlock *block) {
  select_statements(selector, block->items, block->count);
}
