// What each instruction costs. Besides its own cycles, an instruction may have to wait for an earlier one:
// for a float result, for a descriptor that is being loaded, or for a store that its descriptor would read.
// We settle those waits once, at load, by going through the code in order with a *scoreboard* of the results
// that are still on their way. A wait becomes a *gap*: extra cycles at the end of the instruction before the
// one that waits. A jump's target starts with a clean scoreboard only if nothing falls into it.
#include "machine/load/program.h"

#include <stdlib.h>

enum { RESULTS_REMEMBERED = 4, STORES_REMEMBERED = 16 };

// A float result, or a vector's store, that is still on its way.
typedef struct Result {
  int32_t at, words;
  int64_t ready;
} Result;

typedef struct Scoreboard {
  const Program *program;
  int64_t now;
  Result results[RESULTS_REMEMBERED], stores[STORES_REMEMBERED];
  size_t result_count, store_count;
  Result reach[DESCRIPTOR_REGISTERS]; // the words that each walks, as far as the code's order shows
  int64_t descriptor_ready[DESCRIPTOR_REGISTERS];
} Scoreboard;

static bool is_float_operation(const Op *op) {
  return isa_ops[op->instruction.opcode].cost >= COST_FADD16;
}

// False unless the operand is a register or a fixed place in memory.
static bool fixed_place(const Op *op, Slot slot, Result *place) {
  const Operand *operand = &op->instruction.operands[slot];
  place->at = operand->kind == OPERAND_REGISTER ? AT_REGISTERS + operand->number : (int32_t)operand->value;
  place->words = type_words(isa_operand_type(op->instruction.opcode, slot));
  return operand->kind == OPERAND_REGISTER || operand->kind == OPERAND_MEMORY;
}

static bool overlap(const Result *a, const Result *b) {
  return a->at < b->at + b->words && b->at < a->at + a->words;
}

// A plain vector reaches just its elements; any other walk, the whole of its variable.
static Result reach_of(const Program *program, const Descriptor *descriptor, uint32_t bounds, bool moved) {
  if (descriptor->kind == DESCRIPTOR_VECTOR && !moved && !descriptor->add_index && descriptor->length &&
      descriptor->length != LENGTH_ENDLESS) {
    int32_t span = (descriptor->length - 1) * descriptor->stride;
    return (Result){.at = descriptor->base + (span < 0 ? span : 0), .words = abs(span) + 1};
  }
  if (descriptor->kind == DESCRIPTOR_CURSOR) bounds = program_bounds_at(program, descriptor->base);
  if (!bounds || descriptor->kind > DESCRIPTOR_CURSOR) return (Result){0};
  const Bounds *variable = &program->bounds[bounds];
  return (Result){.at = variable->low, .words = variable->high - variable->low};
}

static void note_load(Scoreboard *board, const Instruction *load) {
  const Program *program = board->program;
  const Operand *from = &load->operands[SLOT_A], *offset = &load->operands[SLOT_B];
  Result *reach = &board->reach[load->operands[SLOT_D].number];
  Descriptor descriptor;
  *reach = (Result){0};
  if (from->kind == OPERAND_MEMORY && from->value + DESCRIPTOR_WORDS <= program->kernel->data.count &&
      descriptor_decode(program->kernel->data.items + from->value, &descriptor))
    *reach = reach_of(program, &descriptor, program_bounds_at(program, (uint16_t)from->value),
                      offset->kind != OPERAND_IMMEDIATE || offset->value);
}

// Descriptors fetch early in the pipeline, so unlike scalar operands they get nothing forwarded.
static int64_t stores_done(const Scoreboard *board, const Result *source, int64_t start) {
  for (const Result *store = board->stores; store < board->stores + STORES_REMEMBERED; store++)
    if (store->ready > start && overlap(store, source)) start = store->ready;
  return start;
}

// An accumulator is not a source, so accumulations follow one another with no delay.
static int64_t earliest_start(const Scoreboard *board, const Op *op) {
  int64_t start = board->now;
  for (int slot = 0; slot < SLOT_COUNT; slot++) {
    const Operand *operand = &op->instruction.operands[slot];
    if (op->class == CLASS_VECTOR && operand->kind == OPERAND_DESCRIPTOR &&
        board->descriptor_ready[operand->number] > start)
      start = board->descriptor_ready[operand->number];
    if (op->class == CLASS_VECTOR && operand->kind == OPERAND_DESCRIPTOR && slot != SLOT_D)
      start = stores_done(board, &board->reach[operand->number], start);
    Result source;
    if (slot == SLOT_D || !is_float_operation(op) || !fixed_place(op, (Slot)slot, &source)) continue;
    for (const Result *result = board->results; result < board->results + RESULTS_REMEMBERED; result++)
      if (overlap(result, &source) && result->ready > start) start = result->ready;
  }
  return start;
}

static void set_own_cycles(Op *op, const Machine *machine) {
  Opcode opcode = op->instruction.opcode;
  Rate rate = machine->rates[isa_ops[opcode].cost];
  op->cycles = (uint8_t)((rate.cycles + rate.elements - 1) / rate.elements);
  op->skip_cycles = 1;
  if (op->class == CLASS_VECTOR) op->cycles = machine->microthread_start;
  if (opcode == OP_JMP || opcode == OP_CALL) {
    op->cycles = machine->branch_taken;
    op->skip_cycles = machine->branch_not_taken;
  } else if (opcode == OP_LOOP16 || opcode == OP_LOOP32) {
    op->cycles = machine->loop_taken;
    op->skip_cycles = machine->loop_not_taken;
  }
}

// The least time that it is known to take when control goes on to the next instruction.
static int64_t least_cycles(const Op *op) {
  const Plan *plan = op->plan;
  if (op->instruction.guarded || isa_ops[op->instruction.opcode].cost == COST_BRANCH) return op->skip_cycles;
  if (!plan || plan->thread != MAIN || op->instruction.count_kind > COUNT_IMMEDIATE) return op->cycles;
  uint32_t steps = plan->start.count > UINT16_MAX ? 1 : plan->start.count / plan->rate.elements;
  return steps > 0 ? steps : 1;
}

static void note_results(Scoreboard *board, const Op *op, const Machine *machine) {
  const Instruction *instruction = &op->instruction;
  const Operand *destination = &instruction->operands[SLOT_D];
  if (instruction->opcode == OP_LDT) {
    board->descriptor_ready[destination->number] = board->now + machine->descriptor_load;
    note_load(board, instruction);
  } else if (destination->kind == OPERAND_DESCRIPTOR && board->reach[destination->number].words) {
    Result *store = &board->stores[board->store_count++ % STORES_REMEMBERED];
    *store = board->reach[destination->number];
    store->ready = board->now + machine->store_to_walk;
  }
  board->now += least_cycles(op);
  Result result = {.ready = board->now + machine->float_dependence};
  if (is_float_operation(op) && fixed_place(op, SLOT_D, &result))
    board->results[board->result_count++ % RESULTS_REMEMBERED] = result;
}

static void add_gap(Op *op, uint8_t gap) {
  op->gap = gap;
  op->skip_cycles += gap;
  if (isa_ops[op->instruction.opcode].cost != COST_BRANCH) op->cycles += gap;
}

void program_time(const Program *program, Op *ops, size_t count, const Machine *machine) {
  Scoreboard fresh = {.program = program};
  for (int number = 0; number < DESCRIPTOR_REGISTERS; number++)
    fresh.reach[number] =
        reach_of(program, &program->presets[number].descriptor, program->presets[number].bounds, false);
  Scoreboard board = fresh;
  Op *previous = NULL;
  for (Op *op = ops; op < ops + count; op++) {
    if (op->class == CLASS_PROBE || op->class == CLASS_INVALID) continue;
    set_own_cycles(op, machine);
    int64_t start = earliest_start(&board, op);
    if (previous) add_gap(previous, (uint8_t)(start - board.now));
    board.now = start;
    note_results(&board, op, machine);
    previous = op;
    Opcode opcode = op->instruction.opcode;
    bool leaves = !op->instruction.guarded && (opcode == OP_JMP || opcode == OP_CALL || opcode == OP_EXIT);
    if (leaves || op->instruction.ends_task) board = fresh;
  }
}
