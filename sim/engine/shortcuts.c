// Runs the main thread's instructions one after another.
#include "engine/shortcuts.h"

#include "core/record.h"
#include "core/transfer.h"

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

static Shortcut shortcut_of(const Op *op) {
  const Instruction *instruction = &op->instruction;
  if (op->class == CLASS_SCALAR) return SHORTCUT_ELEMENT + instruction->opcode;
  if (op->indexed) return SHORTCUT_NONE;
  if (instruction->opcode == OP_JMP && op->target) return SHORTCUT_JUMP;
  if (instruction->opcode == OP_LOOP16 && op->target) return SHORTCUT_LOOP16;
  return instruction->opcode == OP_WAIT ? SHORTCUT_WAIT : SHORTCUT_NONE;
}

void shortcut_choose(const Program *program, Op *op) {
  const Plan *plan = op->plan;
  if (plan && !plan->varies && plan->start.count > 0)
    op->shortcut = plan->thread == MAIN ? SHORTCUT_BEGIN : SHORTCUT_START;
  if (op->class != CLASS_SCALAR && op->class != CLASS_COMMAND) return;
  for (Slot slot = SLOT_D; slot < SLOT_COUNT; slot++)
    if (!make_direct(program, op, slot)) return;
  op->shortcut = shortcut_of(op);
}

// NULL if the access needs its checks.
SPECIALIZED uint16_t *indexed_operand(const Core *core, const Op *op, Slot slot, int words) {
  const Operand *operand = &op->instruction.operands[slot];
  const Bounds *bounds = &core->program->bounds[op->bounds[slot]];
  int32_t address = (uint16_t)(operand->value + *core_register(core, operand->number));
  bool plain = address % words == 0 && address >= bounds->low && address + words <= bounds->high &&
               address + words <= core->owned;
  return plain ? core->memory + address : NULL;
}

SPECIALIZED const uint16_t *source(const uint16_t *memory, const Op *op, Slot slot) {
  return (op->direct[slot].is_immediate ? op->immediates : memory) + op->direct[slot].at;
}

SPECIALIZED bool run_element(Opcode opcode, const Core *core, uint16_t *memory, const Op *op) {
  ElementShape shape = element_shape(opcode);
  if (shape.form < FORM_UNARY) return false;
  int words = type_words(shape.source), d_words = type_words(shape.destination);
  uint16_t *d = memory + op->direct[SLOT_D].at;
  const uint16_t *a = source(memory, op, SLOT_A), *b = source(memory, op, SLOT_B);
  if (__builtin_expect(op->indexed, 0)) {
    if (op->indexed & 1 << SLOT_D) d = indexed_operand(core, op, SLOT_D, d_words);
    if (op->indexed & 1 << SLOT_A) a = indexed_operand(core, op, SLOT_A, words);
    if (op->indexed & 1 << SLOT_B) b = indexed_operand(core, op, SLOT_B, words);
    if (!d || !a || !b) return false;
  }
  uint32_t second = shape.form == FORM_UNARY ? 0 : element_load(b, words), third = 0;
  if (shape.form == FORM_ACCUMULATE) third = element_load(d, d_words);
  if (shape.form >= FORM_SCALED)
    third = element_load(source(memory, op, SLOT_S), shape.form == FORM_SELECT ? 1 : words);
  bool divides = (opcode >= OP_DIV16 && opcode <= OP_REMU16) || (opcode >= OP_DIV32 && opcode <= OP_REMU32);
  if (divides && second == 0) return false;
  element_store(d, d_words,
                isa_element(opcode, (Rounding)core->rounding, element_load(a, words), second, third));
  return true;
}

// The main thread's progress through one call.
typedef struct Stretch {
  const Op *op;
  Time now, stop;
  Time turn_end; // as it will be once a step has been made
} Stretch;

// Returns the cycles that the instruction takes, or 0 if it was not run. `*next` starts as what follows it.
SPECIALIZED Time run_op(const Band *band, Core *core, Stretch *stretch, const Op **next) {
  const Op *op = stretch->op;
  uint16_t *memory = core->memory;
  if (memory[op->guard] != op->guard_value) return op->skip_cycles;
  switch (op->shortcut) {
#define ISA_OP(name, ...)                                                                                    \
  case SHORTCUT_ELEMENT + OP_##name:                                                                         \
    return run_element(OP_##name, core, memory, op) ? op->cycles : 0;
#include "isa/isa.def"
#undef ISA_OP
  case SHORTCUT_LOOP16:
    if (--memory[op->direct[SLOT_D].at] == 0) return op->skip_cycles;
    // fall through
  case SHORTCUT_JUMP: *next = op->target; return op->cycles;
  case SHORTCUT_WAIT:
    core->joined = (uint16_t)(*source(memory, op, SLOT_A) << 1 & core->live);
    core->wait_address = op->address;
    if (core->joined) stretch->stop = 0;
    return op->cycles;
  case SHORTCUT_START:
    if (core->live >> op->plan->thread & 1) return 0;
    if (!core->live) {
      stretch->turn_end = stretch->now + band->machine->turn_steps;
      stretch->stop = earlier(stretch->stop, stretch->turn_end);
    }
    transfer_copy(&core->transfers[op->plan->thread], op->plan, core);
    core->live |= 1U << op->plan->thread;
    return op->cycles;
  case SHORTCUT_BEGIN:
    transfer_copy(&core->transfers[MAIN], op->plan, core);
    core->live |= MAIN_BIT;
    return 0;
  default: return 0;
  }
}

SPECIALIZED bool run_main(Band *band, Core *core, Time now, bool profiled) {
  Stretch stretch = {core->pc, now, band->limit, core_turn_end(band, core, MAIN, now)};
  if (core->live) stretch.stop = earlier(stretch.stop, stretch.turn_end);
  do {
    const Op *op = stretch.op, *next = op->ends_task ? NULL : op + 1;
    Time cycles = run_op(band, core, &stretch, &next);
    if (cycles == 0) break;
    if (profiled) record_cycles(band, core, op, (Cycles){.issuing = (uint64_t)cycles});
    stretch.now += cycles;
    stretch.op = next;
  } while (stretch.op && stretch.now < stretch.stop);
  core->pc = stretch.op;
  if (stretch.now == now) return core->live & MAIN_BIT;
  core->turn_end = stretch.turn_end;
  core_release(core, MAIN, stretch.now);
  return true;
}

__attribute__((noinline)) static bool run_main_profiled(Band *band, Core *core, Time now) {
  return run_main(band, core, now, true);
}

bool shortcut_run_main(Band *band, Core *core, Time now) {
  return band->observed ? run_main_profiled(band, core, now) : run_main(band, core, now, false);
}
