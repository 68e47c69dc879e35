// Decides, once for each instruction, which of its checks can never fail.
#include "engine/shortcuts.h"

#include "isa/element.h"

enum { LONGEST_MESSAGE = 8 }; // a longer one goes faster as a train

// False if a fixed operand would need a check each time.
static bool make_direct(const Program *program, Op *op, Slot slot) {
  const Operand *operand = &op->instruction.operands[slot];
  int words = type_words(isa_operand_type(op->instruction.opcode, slot));
  Direct *direct = &op->direct[slot];
  switch (operand->kind) {
  case OPERAND_REGISTER: direct->at = (int16_t)(AT_REGISTERS + operand->number); return true;
  case OPERAND_PREDICATE: direct->at = (int16_t)(AT_PREDICATES + operand->number); return true;
  case OPERAND_INDEXED: op->indexed |= 1U << slot; return true;
  case OPERAND_MEMORY: {
    const Bounds *bounds = &program->bounds[op->bounds[slot]];
    int32_t address = (int32_t)operand->value;
    direct->at = (int16_t)address;
    return address % words == 0 && address >= bounds->low && address + words <= bounds->high &&
           address + words <= program->memory_words;
  }
  default:
    *direct = (Direct){(int16_t)(2 * slot), true};
    element_store(op->immediates + direct->at, 2, operand->value);
    return true;
  }
}

static Shortcut scalar_shortcut(Opcode opcode) {
#define COMMON_ENTRY(name) [OP_##name] = SHORTCUT_##name,
  static const uint8_t common[OPCODE_COUNT] = {[OP_LD16] = SHORTCUT_MOV16,
                                               [OP_ST16] = SHORTCUT_MOV16,
                                               [OP_LD32] = SHORTCUT_MOV32,
                                               [OP_ST32] = SHORTCUT_MOV32,
                                               EACH_COMMON_OPCODE(COMMON_ENTRY)};
  return common[opcode] ? (Shortcut)common[opcode] : SHORTCUT_ELEMENT;
}

static Shortcut shortcut_of(const Op *op) {
  const Instruction *instruction = &op->instruction;
  if (op->class == CLASS_SCALAR) return scalar_shortcut(instruction->opcode);
  if (op->indexed) return SHORTCUT_NONE;
  const Operand *a = &instruction->operands[SLOT_A];
  bool names_task = a->kind == OPERAND_IMMEDIATE && a->value < TASK_COUNT;
  switch (instruction->opcode) {
  case OP_JMP: return op->target ? SHORTCUT_JUMP : SHORTCUT_RETURN;
  case OP_CALL: return op->target ? SHORTCUT_CALL : SHORTCUT_NONE;
  case OP_LOOP16: return op->target ? SHORTCUT_LOOP16 : SHORTCUT_NONE;
  case OP_LOOP32: return op->target ? SHORTCUT_LOOP32 : SHORTCUT_NONE;
  case OP_BLK: return names_task ? SHORTCUT_BLOCK : SHORTCUT_NONE;
  case OP_UBLK: return names_task ? SHORTCUT_UNBLOCK : SHORTCUT_NONE;
  case OP_ACTVT: return names_task ? SHORTCUT_ACTIVATE : SHORTCUT_NONE;
  case OP_WAIT: return SHORTCUT_WAIT;
  default: return SHORTCUT_NONE;
  }
}

static void prove_side(Plan *plan, Slot slot) {
  Side *side = &plan->sides[slot];
  bool counted = plan->op->instruction.count_kind <= COUNT_IMMEDIATE && plan->start.count != COUNT_ENDLESS;
  if (side->kind != SIDE_VECTOR || side->at || (side->stride != 0 && !counted)) return;
  int64_t first = plan->start.values[slot], last = first + side->stride * ((int64_t)plan->start.count - 1);
  int64_t low = side->limits.low, high = side->limits.high - side->words;
  side->is_proven = first >= low && first <= high && last >= low && last <= high &&
                    first % side->words == 0 && side->stride % side->words == 0;
  side->base = (int16_t)first;
}

static void find_message(Plan *plan) {
  const Side *d = &plan->sides[SLOT_D], *a = &plan->sides[SLOT_A];
  if (isa_ops[plan->op->instruction.opcode].cost != COST_MOVE32 || !plan->start.regular ||
      plan->start.count > LONGEST_MESSAGE || plan->completion != DONE_NOTHING)
    return;
  if (a->kind == SIDE_QUEUE && d->is_proven) plan->message = MESSAGE_IN;
  if (d->kind == SIDE_QUEUE && a->is_proven) plan->message = MESSAGE_OUT;
  if (d->kind == SIDE_QUEUE && a->kind == SIDE_VALUE) plan->message = MESSAGE_VALUE;
  if (plan->message) plan->message_queue = plan->start.queues[plan->message == MESSAGE_IN ? SLOT_A : SLOT_D];
}

// Whether the plan varies only by its cursors, which can then change nothing but its queues and its clash.
static bool has_plain_cursors(const Program *program, const Plan *plan) {
  const Side *d = &plan->sides[SLOT_D];
  bool one_a_step = plan->rate.elements == 1 || plan->start.count == 1 || d->kind == SIDE_QUEUE ||
                    (d->is_proven && d->stride == 0);
  if (!one_a_step || plan->scattered_rate.cycles != 1 || plan->op->instruction.count_kind > COUNT_IMMEDIATE ||
      plan->packing >= PACK_CONTROL || plan->has_fifo)
    return false;
  for (int slot = 0; slot < SLOT_S; slot++) {
    const Side *side = &plan->sides[slot], *next = &plan->sides[(slot + 1) % SLOT_S];
    uint32_t address = plan->start.values[slot];
    if (side->words == 1 || side->kind == SIDE_WALK) return false;
    if (side->kind != SIDE_CURSOR) continue;
    if (address + STREAM_WORDS > program->memory_words) return false;
    if (next->kind == SIDE_CURSOR && plan->start.values[(slot + 1) % SLOT_S] == address) return false;
  }
  return !opcode_divides(plan->op->instruction.opcode);
}

static Shortcut vector_shortcut(const Program *program, Plan *plan) {
  for (Slot slot = SLOT_D; slot < SLOT_S; slot++) prove_side(plan, slot);
  if (plan->start.count == 0) return SHORTCUT_NONE;
  if (plan->varies)
    return plan->thread == MAIN && has_plain_cursors(program, plan) ? SHORTCUT_BEGIN_CURSORS : SHORTCUT_NONE;
  find_message(plan);
  return plan->thread == MAIN ? SHORTCUT_BEGIN : SHORTCUT_START;
}

void shortcut_choose(const Program *program, Op *op, Plan *plan) {
  if (plan) op->shortcut = vector_shortcut(program, plan);
  if (plan && plan->message == MESSAGE_VALUE) element_store(op->immediates, 2, plan->start.values[SLOT_A]);
  if (op->class != CLASS_SCALAR && op->class != CLASS_COMMAND) return;
  for (Slot slot = SLOT_D; slot < SLOT_COUNT; slot++)
    if (!make_direct(program, op, slot)) return;
  op->shortcut = shortcut_of(op);
}

static bool is_unconditional(const Op *op, Shortcut shortcut) {
  return op->shortcut == shortcut && !op->instruction.guarded && !op->ends_task;
}

// The threads must ascend, as that is the order of their turns, and the main thread must keep its turn up to
// the `wait`.
static void find_exchange(Op *first, const Machine *machine) {
  const Op *op = first;
  uint32_t threads = 0, cycles = 0;
  for (; is_unconditional(op, SHORTCUT_START) && op->plan->message && op->plan->start.count == 1 &&
         1U << op->plan->thread > threads;
       op++) {
    threads |= 1U << op->plan->thread;
    cycles += op->cycles;
  }
  const Operand *mask = &op->instruction.operands[SLOT_A];
  if (!threads || cycles >= machine->turn_steps || !is_unconditional(op, SHORTCUT_WAIT) ||
      mask->kind != OPERAND_IMMEDIATE || (mask->value << 1 & threads) != threads)
    return;
  first->shortcut = SHORTCUT_EXCHANGE;
  for (Op *start = first; start < op; start++)
    start->exchange_threads = (uint16_t)(threads & ~0U << start->plan->thread);
  first->exchange_count = (uint8_t)(op - first);
  first->exchange_cycles = (uint8_t)(cycles + op->cycles);
  for (unsigned queues = 0; op > first && op[-1].plan->message == MESSAGE_IN;
       op--, first->exchange_receives++) {
    if (queues >> op[-1].plan->message_queue & 1) break;
    queues |= 1U << op[-1].plan->message_queue;
  }
}

void shortcut_find_exchanges(Op *ops, size_t count, const Machine *machine) {
  for (Op *op = ops; op < ops + count; op++) find_exchange(op, machine);
}
