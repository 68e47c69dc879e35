// The verifier of the structured IR. It checks, in every live function, the rules that ir.h states.
#include "base/table.h"
#include "ir/visit.h"

// Where a statement stands.
typedef struct StmtNesting {
  const struct StmtNesting *outer;
  const IrTemp *index; // of the loop around it, or NULL
  bool in_loop;        // within its own thread
  bool in_thread;      // in an arm or a spawned body
} StmtNesting;

typedef struct IrVerifier {
  const IrProgram *program;
  IrLevel level;
  Flaw flaw;
  Arena arena;
  Table statements;               // those seen, by address
  const IrFunction **temp_owners; // by temp ID
  bool *verified;                 // by function ID
  IrFunction *function;
} IrVerifier;

#define IS_LISTED(list, item) ((item) && (item)->id < (list).count && (list).items[(item)->id] == (item))

static bool require(IrVerifier *verifier, bool holds, const char *rule) {
  return flaw_unless(&verifier->flaw, holds, rule);
}

static bool same_width(ScalarType a, ScalarType b) {
  return type_words(a) == type_words(b);
}

static bool is_integer(const IrExpr *expr) {
  return expr && !type_is_float(expr->type);
}

static bool is_word(const IrExpr *expr) {
  return is_integer(expr) && type_words(expr->type) == 1;
}

static void verify_temp(IrVerifier *verifier, const IrTemp *temp) {
  if (!require(verifier, IS_LISTED(verifier->program->temps, temp), "each temp is the program's")) return;
  const IrFunction **owner = &verifier->temp_owners[temp->id];
  require(verifier, !*owner || *owner == verifier->function, "a temp is used by one function");
  *owner = verifier->function;
}

static void verify_place(IrVerifier *verifier, IrPlace place) {
  require(verifier, !place.object || IS_LISTED(verifier->program->objects, place.object),
          "each object is the program's");
  require(verifier, is_word(place.offset), "an offset is a 16-bit integer");
}

static bool verify_channel(IrVerifier *verifier, const IrChannel *channel) {
  return require(verifier, IS_LISTED(verifier->program->channels, channel), "each channel is the program's");
}

static void verify_channel_use(IrVerifier *verifier, const IrChannel *channel, bool writes) {
  if (!verify_channel(verifier, channel) || channel->kind != CHANNEL_SOCKET) return;
  require(verifier, (writes ? channel->output_queue : channel->input_queue) != NO_INDEX,
          "a socket has a queue for each direction that is used");
}

// ---- Expressions

static void verify_operation(IrVerifier *verifier, const IrExpr *expr) {
  Opcode opcode = ir_opcode(expr);
  if (!require(verifier, opcode != OP_NOP, "an operation has an instruction")) return;
  bool fits = same_width(expr->type, isa_operand_type(opcode, SLOT_D));
  for (Slot slot = SLOT_A; slot < SLOT_COUNT; slot++) {
    int k = (int)slot - SLOT_A;
    fits &= isa_has_slot(opcode, slot) == (k < expr->arg_count);
    fits = fits && (k >= expr->arg_count || same_width(expr->args[k]->type, isa_operand_type(opcode, slot)));
  }
  require(verifier, fits, "an operation's operands and result have its instruction's widths");
}

static void verify_node(void *context, const IrExpr *expr) {
  IrVerifier *verifier = context;
  uint32_t size = 1;
  unsigned traits = 0;
  switch (expr->kind) {
  case EXPR_CONST:
    require(verifier, type_words(expr->type) == 2 || expr->bits <= UINT16_MAX, "a constant fits its type");
    break;
  case EXPR_TEMP:
    verify_temp(verifier, expr->temp);
    require(verifier, expr->type == expr->temp->type, "a temp is read as its own type");
    break;
  case EXPR_LOAD:
    verify_place(verifier, expr->place);
    size += expr->place.offset->size;
    traits = expr->place.offset->traits | TRAIT_LOADS | (ir_is_volatile(expr->place) ? TRAIT_VOLATILE : 0);
    break;
  case EXPR_ADDRESS: verify_place(verifier, expr->place); break;
  case EXPR_READ:
    require(verifier, verifier->level == LEVEL_STRUCTURED, "only vector instructions use channels");
    verify_channel_use(verifier, expr->channel, false);
    traits = TRAIT_READS;
    break;
  case EXPR_OP: verify_operation(verifier, expr); break;
  }
  for (int k = 0; k < expr->arg_count; k++) {
    size += expr->args[k]->size;
    traits |= expr->args[k]->traits;
  }
  require(verifier, expr->size == size && !(traits & ~expr->traits),
          "an expression's size and traits cover its operands");
}

// ---- Vector instructions

static void verify_walk(IrVerifier *verifier, const IrWalk *walk) {
  verify_place(verifier, walk->start);
  if (!require(verifier, walk->loop_count >= 0 && walk->loop_count <= MAX_LOOPS, "a walk fits a descriptor"))
    return;
  for (int k = 0; k < walk->loop_count; k++)
    require(verifier, is_word(walk->loops[k].count), "a walk's counts are 16-bit integers");
}

static void verify_operand(IrVerifier *verifier, const IrStmt *stmt, Slot slot) {
  const IrOperand *operand = &stmt->vector->operands[slot];
  Opcode opcode = stmt->vector->opcode;
  require(verifier, isa_has_slot(opcode, slot) == (operand->kind != IR_NO_OPERAND),
          "a vector instruction has the operands of its opcode");
  require(verifier, slot != SLOT_S || operand->kind <= IR_SCALAR, "a vector's last operand is a scalar");
  if (operand->kind == IR_WALK) verify_walk(verifier, &operand->walk);
  if (operand->kind == IR_CHANNEL) verify_channel_use(verifier, operand->channel, slot == SLOT_D);
  if (operand->kind != IR_SCALAR) return;
  require(verifier, same_width(operand->scalar->type, isa_operand_type(opcode, slot)),
          "a vector's scalars have its instruction's widths");
  require(verifier, slot != SLOT_D || (operand->scalar->kind == EXPR_TEMP && !ir_is_threaded_transfer(stmt)),
          "a vector's scalar result is a temp, and never a microthread's");
}

static void verify_vector(IrVerifier *verifier, const IrStmt *stmt) {
  const IrVector *vector = stmt->vector;
  require(verifier, verifier->level == LEVEL_VECTOR, "only the vectorizer makes vector instructions");
  bool has_loops = false;
  for (Slot slot = SLOT_D; slot < SLOT_COUNT; slot++) {
    verify_operand(verifier, stmt, slot);
    has_loops |= vector->operands[slot].kind == IR_WALK && vector->operands[slot].walk.loop_count > 0;
  }
  require(verifier, (vector->count != NULL) == !(has_loops || vector->endless),
          "a vector has a count just when no walk gives its length");
  require(verifier, !vector->endless || ir_vector_waits(vector), "an endless vector waits");
}

// ---- Statements

static void verify_callee(IrVerifier *verifier, const IrFunction *callee) {
  require(verifier, IS_LISTED(verifier->program->functions, callee) && verifier->verified[callee->id],
          "nothing recurses");
}

static void verify_call(IrVerifier *verifier, const IrStmt *stmt) {
  const IrFunction *callee = stmt->function;
  verify_callee(verifier, callee);
  bool fits = stmt->args.count == callee->params.count &&
              (!stmt->temp || (callee->returns && same_width(stmt->temp->type, callee->result)));
  for (size_t k = 0; fits && k < stmt->args.count; k++)
    fits = same_width(stmt->args.items[k]->type, callee->params.items[k]->type);
  require(verifier, fits, "a call fits its function's parameters and result");
}

static void verify_dispatch(IrVerifier *verifier, const IrStmt *stmt) {
  verify_channel_use(verifier, stmt->channel, false);
  VEC_EACH (handler, stmt->dispatch->handlers) {
    verify_callee(verifier, handler->function);
    bool is_named = handler->task >= TASK_FIRST_NAMED && handler->task < TASK_COUNT;
    require(verifier, is_named || handler->task == stmt->channel->input_queue,
            "a handler has its queue's task ID or a named one");
  }
}

static void verify_range(IrVerifier *verifier, const IrStmt *stmt) {
  bool fits = stmt->temp && is_integer(stmt->value) && same_width(stmt->temp->type, stmt->value->type) &&
              (!stmt->limit || (is_integer(stmt->limit) && same_width(stmt->temp->type, stmt->limit->type)));
  require(verifier, fits, "a range's index and bounds are integers of one width");
}

static void verify_kind(IrVerifier *verifier, const IrStmt *stmt, const StmtNesting *around) {
  switch (stmt->kind) {
  case IR_SET:
    require(verifier, stmt->temp && stmt->value && same_width(stmt->temp->type, stmt->value->type),
            "a temp is set to a value of its width");
    break;
  case IR_STORE:
    verify_place(verifier, stmt->place);
    require(verifier, stmt->value, "a store has a value");
    break;
  case IR_WRITE:
    require(verifier, verifier->level == LEVEL_STRUCTURED, "only vector instructions use channels");
    verify_channel_use(verifier, stmt->channel, true);
    break;
  case IR_BULK:
    require(verifier, verifier->level == LEVEL_STRUCTURED, "only vector instructions use channels");
    verify_channel_use(verifier, stmt->channel, packing_is_burst(stmt->packing));
    verify_walk(verifier, stmt->walk);
    break;
  case IR_SLEEP:
    require(verifier, around->in_loop && stmt->threaded == THREADED,
            "a sleep is in a loop, and gives way to all");
    break;
  case IR_CALL: verify_call(verifier, stmt); break;
  case IR_RETURN:
    require(verifier, !around->in_thread, "no `return` leaves a thread");
    require(verifier,
            !stmt->value || !verifier->function->returns ||
                same_width(stmt->value->type, verifier->function->result),
            "a function returns a value of its result's width");
    break;
  case IR_IF: require(verifier, is_integer(stmt->value), "a condition is an integer"); break;
  case IR_FOR: verify_range(verifier, stmt); break;
  case IR_BREAK:
  case IR_CONTINUE: require(verifier, around->in_loop, "a jump is in a loop of its own thread"); break;
  case IR_DISPATCH: verify_dispatch(verifier, stmt); break;
  case IR_FLUSH:
  case IR_FLIP: verify_channel_use(verifier, stmt->channel, true); break;
  case IR_REWIND:
  case IR_SNAP:
  case IR_RESUME: verify_channel(verifier, stmt->channel); break;
  case IR_VECTOR: verify_vector(verifier, stmt); break;
  default: break;
  }
}

static void verify_assignment(IrVerifier *verifier, const IrTemp *temp, const StmtNesting *around) {
  verify_temp(verifier, temp);
  for (; around; around = around->outer)
    require(verifier, around->index != temp, "a loop's body never assigns its index");
}

static bool may_have_block(const IrStmt *stmt, size_t k) {
  if (k > 1) return stmt->kind == IR_PARALLEL;
  return stmt->kind == IR_IF ||
         (k == 0 && (stmt->kind == IR_FOR || stmt->kind == IR_LOOP || stmt->kind == IR_SPAWN));
}

static void verify_stmt(IrVerifier *verifier, IrStmt *stmt, const StmtNesting *around) {
  flaw_look_at(&verifier->flaw, stmt->at);
  uintptr_t address = (uintptr_t)stmt;
  require(verifier, !table_get(&verifier->statements, &address, sizeof address),
          "a statement is in one block");
  table_put(&verifier->arena, &verifier->statements, &address, sizeof address, stmt);
  verify_kind(verifier, stmt, around);
  if (verifier->flaw.rule) return;
  ir_visit_exprs(stmt, verify_node, verifier);
  if (ir_assigned_temp(stmt)) verify_assignment(verifier, ir_assigned_temp(stmt), around);

  bool loops = stmt->kind == IR_FOR || stmt->kind == IR_LOOP;
  bool forks = stmt->kind == IR_PARALLEL || stmt->kind == IR_SPAWN;
  StmtNesting inside = {around, stmt->kind == IR_FOR ? stmt->temp : NULL,
                        loops || (around->in_loop && !forks), around->in_thread || forks};
  for (size_t k = 0; ir_nested_block(stmt, k); k++) {
    const IrBlock *block = ir_nested_block(stmt, k);
    require(verifier, !block->count || may_have_block(stmt, k),
            "a statement has only the blocks of its kind");
    IR_EACH (inner, *block) verify_stmt(verifier, inner, &inside);
  }
}

Flaw ir_verify(const IrProgram *program, IrLevel level) {
  IrVerifier verifier = {.program = program, .level = level};
  verifier.temp_owners = ARENA_ARRAY(&verifier.arena, const IrFunction *, program->temps.count);
  verifier.verified = ARENA_ARRAY(&verifier.arena, bool, program->functions.count);
  IrFunctionList functions = ir_live_functions(program);
  VEC_EACH (each, functions) {
    IrFunction *function = verifier.function = *each;
    flaw_look_at(&verifier.flaw, function->at);
    VEC_EACH (param, function->params) verify_temp(&verifier, *param);
    IR_EACH (stmt, function->body) verify_stmt(&verifier, stmt, &(StmtNesting){0});
    verifier.verified[function->id] = true;
  }
  arena_free(&verifier.arena);
  return verifier.flaw;
}
