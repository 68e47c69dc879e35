// Decides, once for each instruction, which of its checks can never fail.
#include "fast/cores/code.h"

#include "fast/cores/exchange.h"
#include "fast/cores/expect.h"
#include "fast/native/native.h"

enum { LONGEST_ERRAND = 8 }; // a longer one goes faster as a train

Bounds program_limits(const Program *program, uint32_t bounds) {
  Bounds limits = program->bounds[bounds];
  if (limits.high > program->memory_words) limits.high = program->memory_words;
  return limits;
}

// ---- Scalar instructions and commands

// False if a fixed operand would need a check each time.
static bool make_direct(const Program *program, FastOp *fast, Slot slot) {
  const Op *op = fast->op;
  const Operand *operand = &op->instruction.operands[slot];
  int words = isa_operand_words(op->instruction.opcode, slot);
  fast->at[slot] = AT_REGISTERS;
  fast->masks[slot] = UINT32_MAX;
  switch (operand->kind) {
  case OPERAND_REGISTER: fast->at[slot] = (int16_t)(AT_REGISTERS + operand->number); return true;
  case OPERAND_PREDICATE: fast->at[slot] = (int16_t)(AT_PREDICATES + operand->number); return true;
  case OPERAND_INDEXED: fast->indexed |= 1U << slot; return true;
  case OPERAND_MEMORY: {
    Bounds limits = program_limits(program, op->bounds[slot]);
    int32_t address = (int32_t)operand->value;
    fast->at[slot] = (int16_t)address;
    return address % words == 0 && address >= limits.low && address + words <= limits.high;
  }
  default:
    fast->masks[slot] = 0;
    fast->immediates[slot] = operand->value;
    return true;
  }
}

static Way scalar_way(const Program *program, FastOp *fast) {
#define OWN_WAY(name) [OP_##name] = WAY_##name,
  static const uint8_t ways[OPCODE_COUNT] = {
      [OP_LD16] = WAY_MOV16,
      [OP_ST16] = WAY_MOV16,
      [OP_LD32] = WAY_MOV32,
      [OP_ST32] = WAY_MOV32,
      [OP_WAIT] = WAY_WAIT,
      EACH_COMMON_OPCODE(OWN_WAY) EACH_BRANCH_OPCODE(OWN_WAY) EACH_TASK_OPCODE(OWN_WAY)};
  for (Slot slot = SLOT_D; slot < SLOT_COUNT; slot++)
    if (!make_direct(program, fast, slot)) return WAY_BY_THE_BOOK;
  const Instruction *instruction = &fast->op->instruction;
  Way way = (Way)ways[instruction->opcode];
  if (fast->op->class == CLASS_SCALAR) return way ? way : WAY_ELEMENT;
  if (fast->indexed) return WAY_BY_THE_BOOK;
  if (isa_ops[instruction->opcode].cost == COST_BRANCH && !fast->target)
    return way == WAY_JMP ? WAY_RETURN : WAY_BY_THE_BOOK;
  const Operand *a = &instruction->operands[SLOT_A];
  bool needs_task = way == WAY_BLK || way == WAY_UBLK || way == WAY_ACTVT;
  return needs_task && (a->kind != OPERAND_IMMEDIATE || a->value >= TASK_COUNT) ? WAY_BY_THE_BOOK : way;
}

// ---- Vector instructions

bool sides_share_a_source(const Transfer *transfer, int one, int other) {
  const Side *sides = transfer->plan->sides;
  if (one != SLOT_D && other != SLOT_D && transfer->queues[one] != NO_QUEUE &&
      transfer->queues[one] == transfer->queues[other])
    return true;
  return (sides[one].kind == SIDE_CURSOR || sides[one].kind == SIDE_FIFO) &&
         sides[other].kind == sides[one].kind && transfer->values[one] == transfer->values[other];
}

bool transfer_is_regular(const Transfer *transfer) {
  const Plan *plan = transfer->plan;
  unsigned queue_words = 0; // 1 and 2 are its bits
  for (int slot = 0; slot < SLOT_S; slot++) {
    if (sides_share_a_source(transfer, slot, slot == SLOT_S - 1 ? 0 : slot + 1)) return false;
    if (transfer->queues[slot] != NO_QUEUE) queue_words |= plan->sides[slot].words;
  }
  if (opcode_divides(plan->op->instruction.opcode) || plan->is_gated) return false;
  if (!queue_words) return !plan->has_fifo || transfer->step_elements == 1;
  Packing most = plan->sides[SLOT_D].words == 1 ? PACK_HOLD : PACK_WHOLE;
  return queue_words * transfer->step_elements == 2 && transfer->step_cycles == 1 &&
         (transfer->queues[SLOT_D] == NO_QUEUE || plan->packing <= most);
}

static Proof prove_side(const Program *program, const Plan *plan, Slot slot) {
  const Side *side = &plan->sides[slot];
  Proof proof = {side->kind == SIDE_REGISTER, side->at, program_limits(program, side->bounds)};
  bool counted = plan->op->instruction.count_kind <= COUNT_IMMEDIATE && plan->start.count != COUNT_ENDLESS;
  if (side->kind != SIDE_VECTOR || side->at || (side->stride != 0 && !counted)) return proof;
  int64_t first = plan->start.values[slot], last = first + side->stride * ((int64_t)plan->start.count - 1);
  int64_t low = proof.limits.low, high = proof.limits.high - side->words;
  proof.is_proven = first >= low && first <= high && last >= low && last <= high &&
                    !((first | side->stride) & (side->words - 1));
  proof.base = (int16_t)first;
  return proof;
}

void fast_plan_study(FastPlan *fast, const Program *program, const FastOp *op) {
  fast->loop = op->loop;
  for (Slot slot = SLOT_D; slot < SLOT_S; slot++) fast->proofs[slot] = prove_side(program, &fast->plan, slot);
  fast->is_proven = true;
  for (Slot slot = SLOT_D; slot < SLOT_S; slot++) {
    SideKind kind = fast->plan.sides[slot].kind;
    fast->is_proven &= fast->proofs[slot].is_proven || kind <= SIDE_VALUE || kind == SIDE_QUEUE;
  }
  bool is_in_memory = true; // then its rate does not matter
  for (Slot slot = SLOT_D; slot < SLOT_S; slot++) is_in_memory &= fast->plan.sides[slot].kind <= SIDE_WALK;
  fast->regular = (is_in_memory || !fast->plan.varies) && transfer_is_regular(&fast->plan.start);
}

static void find_errand(FastPlan *fast) {
  const Plan *plan = &fast->plan;
  const Side *d = &plan->sides[SLOT_D], *a = &plan->sides[SLOT_A];
  if (isa_ops[plan->op->instruction.opcode].cost != COST_MOVE32 || !fast->regular ||
      plan->start.count > LONGEST_ERRAND || plan->completion != DONE_NOTHING)
    return;
  if (a->kind == SIDE_QUEUE && fast->proofs[SLOT_D].is_proven) fast->errand = ERRAND_IN;
  if (d->kind == SIDE_QUEUE && fast->proofs[SLOT_A].is_proven) fast->errand = ERRAND_OUT;
  if (d->kind == SIDE_QUEUE && a->kind == SIDE_VALUE) fast->errand = ERRAND_VALUE;
  if (fast->errand) fast->errand_queue = plan->start.queues[fast->errand == ERRAND_IN ? SLOT_A : SLOT_D];
}

// Whether the plan varies only by its cursors, which can then change nothing but its queues and its clash.
static bool has_plain_cursors(const Program *program, const FastPlan *fast) {
  const Plan *plan = &fast->plan;
  const Side *d = &plan->sides[SLOT_D];
  bool one_a_step = plan->rate.elements == 1 || plan->start.count == 1 || d->kind == SIDE_QUEUE ||
                    (fast->proofs[SLOT_D].is_proven && d->stride == 0);
  if (!one_a_step || plan->scattered_rate.cycles != 1 || plan->op->instruction.count_kind > COUNT_IMMEDIATE ||
      plan->packing >= PACK_CONTROL || plan->has_fifo || plan->is_gated)
    return false;
  for (int slot = 0; slot < SLOT_S; slot++) {
    const Side *side = &plan->sides[slot];
    uint32_t address = plan->start.values[slot];
    if (side->words == 1 || side->kind == SIDE_WALK) return false;
    if (side->kind != SIDE_CURSOR) continue;
    if (address + STREAM_WORDS > program->memory_words) return false;
    if (sides_share_a_source(&plan->start, slot, (slot + 1) % SLOT_S)) return false;
  }
  return !opcode_divides(plan->op->instruction.opcode);
}

// So that an exchange need not look at the plan.
static void make_errand_direct(FastOp *op) {
  const FastPlan *fast = op->plan;
  const Side *a = &fast->plan.sides[SLOT_A];
  op->queue = fast->errand_queue;
  op->at[SLOT_D] = fast->proofs[SLOT_D].base;
  bool is_immediate = fast->errand == ERRAND_VALUE && !a->at;
  op->at[SLOT_A] = (int16_t)(is_immediate ? AT_REGISTERS : fast->proofs[SLOT_A].base);
  op->masks[SLOT_A] = is_immediate ? 0 : UINT32_MAX;
  op->immediates[SLOT_A] = is_immediate ? fast->plan.start.values[SLOT_A] : 0;
}

static Way vector_way(const Program *program, Arena *arena, FastOp *op) {
  op->loop = isa_element_loop(op->op->instruction.opcode, false);
  make_direct(program, op, SLOT_S);
  if (!op->op->plan) return WAY_BY_THE_BOOK;
  FastPlan *fast = ARENA_NEW(arena, FastPlan);
  Plan *plan = &fast->plan;
  *plan = *op->op->plan;
  plan->start.plan = plan;
  op->plan = fast;
  fast_plan_study(fast, program, op);
  if (plan->start.count == 0) return WAY_BY_THE_BOOK;
  if (!plan->varies) find_errand(fast);
  if (fast->errand) make_errand_direct(op);
  if (plan->thread != MAIN) return plan->varies ? WAY_BY_THE_BOOK : WAY_START;
  op->beginning = !plan->varies                      ? BEGIN_FIXED
                  : has_plain_cursors(program, fast) ? BEGIN_CURSORS
                                                     : BEGIN_BY_THE_BOOK;
  return WAY_VECTOR;
}

static bool is_unconditional(const FastOp *op, Way way) {
  return op->way == way && !op->is_guarded && !op->op->ends_task;
}

// The threads must ascend, as that is the order of their turns, and the main thread must keep its turn up to
// the `wait`.
static void find_exchange(FastOp *first, Arena *arena, const Machine *machine) {
  const FastOp *op = first;
  uint32_t threads = 0, cycles = 0;
  for (; is_unconditional(op, WAY_START) && op->plan->errand && op->plan->plan.start.count == 1 &&
         1U << op->plan->plan.thread > threads;
       op++) {
    threads |= 1U << op->plan->plan.thread;
    cycles += op->cycles;
  }
  const Operand *mask = &op->op->instruction.operands[SLOT_A];
  if (!threads || cycles >= machine->turn_steps || !is_unconditional(op, WAY_WAIT) ||
      mask->kind != OPERAND_IMMEDIATE || (mask->value << 1 & threads) != threads)
    return;
  first->way = WAY_EXCHANGE;
  Exchange *exchange = ARENA_NEW(arena, Exchange);
  *exchange = (Exchange){.first = first, .wait = op, .cycles = (Time)(cycles + op->cycles)};
  for (FastOp *start = first; start < op; start++) start->exchange = exchange;
  for (unsigned queues = 0; op > first && op[-1].plan->errand == ERRAND_IN && !(queues >> op[-1].queue & 1);
       op--)
    queues |= 1U << op[-1].queue;
  exchange->receives = op;
}

// ---- The kernel as a whole

static bool may_be_cursor(const Program *program, const Symbol *symbol) {
  return (symbol->walks != NO_INDEX || symbol_words(symbol) == CURSOR_WORDS) &&
         symbol->address + CURSOR_WORDS <= program->memory_words;
}

static void find_cursors(FastProgram *fast, Arena *arena, const Program *program) {
  VEC_EACH (symbol, program->kernel->symbols)
    if (may_be_cursor(program, symbol) && symbol->address >= fast->cursors_end)
      fast->cursors_end = symbol->address + 1U;
  Bounds *limits = ARENA_ARRAY(arena, Bounds, fast->cursors_end);
  VEC_EACH (symbol, program->kernel->symbols)
    if (may_be_cursor(program, symbol))
      limits[symbol->address] = program_limits(program, program_bounds_at(program, symbol->address));
  fast->cursor_limits = limits;
}

static uint32_t find_trickles(const Program *program, const FastOp *ops) {
  uint8_t threads[COLOR_COUNT] = {0};
  uint32_t used = 0, heavy = 0;
  for (unsigned queues = program->outputs; queues; queues &= queues - 1) {
    uint32_t bit = 1U << program->output_colors[__builtin_ctz(queues)];
    heavy |= used & bit;
    used |= bit;
  }
  for (const FastOp *op = ops; op < ops + program->op_count; op++) {
    if (op->op->instruction.opcode == OP_FLIP || (op->op->class == CLASS_VECTOR && !op->plan)) return 0;
    const Plan *plan = op->plan ? &op->plan->plan : NULL;
    if (!plan || plan->start.queues[SLOT_D] == NO_QUEUE) continue;
    uint8_t color = program->output_colors[plan->start.queues[SLOT_D]];
    if (!threads[color]) threads[color] = plan->thread;
    if (!op->plan->errand || plan->start.count != 1 || plan->thread == MAIN || plan->thread != threads[color])
      heavy |= 1U << color;
  }
  return used & ~heavy;
}

static bool reaches_routing(const Kernel *kernel) {
  VEC_EACH (symbol, kernel->symbols)
    if (symbol->address >= WINDOW_FIRST &&
        window_reaches_routing(symbol->address, (int64_t)symbol_words(symbol)))
      return true;
  VEC_EACH (preset, kernel->presets)
    if (window_reaches_routing(preset->address, 1)) return true;
  return false;
}

void fast_program_build(FastProgram *fast, Arena *arena, const Machine *machine, const Program *program,
                        const Traps *traps) {
  FastOp *ops = ARENA_ARRAY(arena, FastOp, program->op_count + 1);
  ops[program->op_count] = (FastOp){.way = WAY_NEXT_TASK};
  for (uint32_t i = 0; i < program->op_count; i++) {
    const Op *op = &program->ops[i];
    bool has_trap = traps_lie_at(traps, program, op);
    ops[i] = (FastOp){.cycles = op->cycles,
                      .skip_cycles = op->skip_cycles,
                      .gap = op->gap,
                      .guard_value = op->guard_value,
                      .guard = op->guard,
                      .next = &ops[op->ends_task ? program->op_count : i + 1],
                      .is_guarded = op->instruction.guarded && !has_trap,
                      .has_trap = has_trap,
                      .op = op};
    const Operand *a = &op->instruction.operands[SLOT_A];
    bool is_fixed = isa_is_code_address(op->instruction.opcode, SLOT_A) && a->kind == OPERAND_IMMEDIATE;
    const Op *target = is_fixed ? program_op_at(program, a->value) : NULL;
    if (target) ops[i].target = &ops[target->index];
    if (op->class == CLASS_VECTOR) ops[i].way = vector_way(program, arena, &ops[i]);
    if (op->class == CLASS_SCALAR || op->class == CLASS_COMMAND) ops[i].way = scalar_way(program, &ops[i]);
    if (ops[i].has_trap) ops[i].way = WAY_BY_THE_BOOK;
  }
  for (uint32_t i = 0; i < program->op_count; i++)
    if (!ops[i].exchange) find_exchange(&ops[i], arena, machine);
  *fast = (FastProgram){
      .ops = ops, .trickles = find_trickles(program, ops), .reroutes = reaches_routing(program->kernel)};
  find_cursors(fast, arena, program);
  expect_descriptors(ops, arena, machine, program);
  native_compile(fast, ops, arena, machine, program);
}
