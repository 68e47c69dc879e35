// Selecting a loop. One over a range counts its turns before the first, and ends each with a `loop16`. Under
// `vendor` only a straight one does, which has no branch, loop, call or end of a task inside. The others have
// the plain form: a test and a branch at the top, and a jump back at the bottom.
#include "backend/select/select.h"
#include "ir/scopes.h"

// Guesses at how often a loop turns, and a cap that keeps deep nests from overflowing.
enum { USUAL_TURNS = 10, ENDLESS_TURNS = 100 };
#define MAX_WEIGHT 1e30

// Counts the turns before the first, so that each costs one `loop16`. Returns how the loop is entered.
static BlockEnding count_turns(Selector *selector, const IrStmt *stmt, Arg first, SelectedLoop *loop) {
  int64_t turns;
  if (ir_constant_turns(stmt, &turns)) {
    loop->turns = (uint32_t)turns;
    ScalarType type = loop->turns > UINT16_MAX ? TYPE_U32 : TYPE_U16;
    loop->counter = in_register(selector, type, arg_immediate(loop->turns)).reg;
    loop->limit = cue_term_of(selector->backend, arg_immediate(stmt->limit->bits));
    return END_GOTO;
  }
  ScalarType type = stmt->temp->type;
  bool wide = type_words(type) == 2;
  Arg limit = select_operand(selector, stmt->limit), counter = new_value(selector, type);
  loop->limit.temp = ir_new_temp(selector->backend->program, type, NULL);
  if (limit.kind != ARG_MEMORY)
    cues_hint(selector->backend, &selector->cues, loop->limit.temp, cue_term_of(selector->backend, limit),
              NULL);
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

static void note_wait(void *context, IrStmt *stmt) {
  *(bool *)context |= stmt->kind == IR_VECTOR && ir_vector_waits(stmt->vector);
}

// How a loop over a range finds its end.
typedef enum LoopTest {
  TEST_NONE,
  TEST_AT_BOTTOM, // by `loop16`
  TEST_INDEX,     // at its top
  TEST_COUNTER,   // likewise, but by the turns left, so that a stuck report can say how far a wait has come
} LoopTest;

static bool is_straight(const TaskSteps *body) {
  VEC_EACH (step, body->list)
    if ((*step)->kind != DO_STATEMENT) return false;
  return true;
}

static LoopTest choose_test(const Selector *selector, const TaskStep *step) {
  const IrStmt *stmt = step->stmt;
  if (stmt->kind != IR_FOR || !stmt->limit) return TEST_NONE;
  if (!selector->backend->program->vendor_code || is_straight(&step->body)) return TEST_AT_BOTTOM;
  bool waits = false;
  IR_EACH (inner, stmt->body)
    if (inner->kind != IR_FOR) ir_visit_stmt(inner, note_wait, &waits);
  return waits ? TEST_COUNTER : TEST_INDEX;
}

// The limit is read once, whatever the body does to what it was made of.
static Arg fixed_limit(Selector *selector, const IrStmt *stmt) {
  if (stmt->limit->kind == EXPR_CONST) return select_operand(selector, stmt->limit);
  Arg limit = new_value(selector, stmt->temp->type);
  select_into(selector, limit, stmt->limit);
  return limit;
}

static void leave_if(Selector *selector, Opcode comparison, Arg a, Arg b) {
  Block *body = new_block(selector);
  add_instr(selector, comparison, (Arg){.kind = ARG_PREDICATE}, a, b);
  end_block(selector, END_BRANCH, body, selector->loop->exit, body);
}

static void select_latch(Selector *selector, const IrStmt *stmt, const SelectedLoop *loop, LoopTest test) {
  selector->at = stmt->at;
  fall_into(selector, loop->latch);
  if (stmt->kind == IR_FOR) {
    if (stmt->scope)
      cues_translate(selector->backend, &selector->cues,
                     ir_mark(selector->backend->program, (IrMark){.scope = stmt->scope}, stmt->at));
    Arg index = temp_arg(selector, stmt->temp);
    add_instr(selector, type_words(stmt->temp->type) == 2 ? OP_ADD32 : OP_ADD16, index, index,
              arg_immediate(1));
  }
  if (!loop->counter) return;
  Arg counter = arg_register(loop->counter);
  bool wide = type_words(loop->counter->type) == 2;
  if (test == TEST_AT_BOTTOM)
    add_instr(selector, wide ? OP_LOOP32 : OP_LOOP16, counter, (Arg){0}, (Arg){0});
  else
    add_instr(selector, wide ? OP_SUB32 : OP_SUB16, counter, counter, arg_immediate(1));
}

void select_loop(Selector *selector, const TaskStep *step) {
  const IrStmt *stmt = step->stmt;
  SelectedLoop loop = {.latch = new_block(selector), .exit = new_block(selector)};
  Block *top = new_block(selector);
  top->starts_loop = true;
  BlockEnding entering = END_GOTO;
  LoopTest test = choose_test(selector, step);
  Arg limit = {0};
  if (stmt->kind == IR_FOR) {
    Arg first = select_operand(selector, stmt->value);
    if (test == TEST_INDEX)
      limit = fixed_limit(selector, stmt);
    else if (test != TEST_NONE)
      entering = count_turns(selector, stmt, first, &loop);
    if (loop.counter && stmt->temp->name)
      loop.counter->name = arena_printf(selector->backend->arena, "%s_left", stmt->temp->name);
    add_move(selector, stmt->temp->type, temp_arg(selector, stmt->temp), first);
  }
  Selector outer = *selector;
  int64_t turns;
  selector->weight *= ir_constant_turns(stmt, &turns) ? (double)turns
                      : stmt->forever                 ? ENDLESS_TURNS
                                                      : USUAL_TURNS;
  if (selector->weight > MAX_WEIGHT) selector->weight = MAX_WEIGHT;
  selector->loop = &loop;
  end_block(selector, entering, top, loop.exit, top);
  // The index may turn out to be needless, but a debugger can still work it out.
  if (loop.counter && type_words(loop.counter->type) == type_words(stmt->temp->type))
    cues_hint(selector->backend, &selector->cues, stmt->temp, loop.limit, loop.counter);
  if (test == TEST_INDEX)
    leave_if(selector, type_words(stmt->temp->type) == 2 ? OP_LTE32 : OP_LTE16, limit,
             temp_arg(selector, stmt->temp));
  if (test == TEST_COUNTER)
    leave_if(selector, type_words(loop.counter->type) == 2 ? OP_EQ32 : OP_EQ16, arg_register(loop.counter),
             arg_immediate(0));
  select_steps(selector, &step->body);
  select_latch(selector, stmt, &loop, test);
  selector->weight = outer.weight;
  selector->loop = outer.loop;
  if (test == TEST_AT_BOTTOM)
    end_block(selector, END_COUNT, loop.exit, top, loop.exit);
  else
    end_block(selector, END_GOTO, top, NULL, loop.exit);
}
