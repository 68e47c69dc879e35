// Scheduling. Instructions keep their order until one would wait for a float result; a later one that is
// independent then fills the gap. Only pure scalar instructions move, and only past their own kind.
#include "backend/passes.h"

enum { LOOKAHEAD = 12, RESULTS_IN_FLIGHT = 4 };

typedef struct Pipeline {
  struct {
    const Instr *instr;
    int64_t ready;
  } results[RESULTS_IN_FLIGHT];
  size_t result_count;
  int64_t now;
} Pipeline;

static bool is_float_operation(const Instr *instr) {
  return isa_ops[instr->opcode].cost >= COST_FADD16;
}

static bool memory_overlaps(const Instr *first, int first_slot, const Instr *second, int second_slot) {
  const Arg *a = &first->args[first_slot], *b = &second->args[second_slot];
  if (!a->object || !b->object) return true;
  if (a->object != b->object) {
    // Fixed addresses may overlap one another.
    const IrObject *root_a = object_root(a->object), *root_b = object_root(b->object);
    return root_a == root_b || (root_a->address != NO_INDEX && root_b->address != NO_INDEX);
  }
  if (a->reg || b->reg) return true;
  int distance = (int16_t)(b->value - a->value);
  return distance < type_words(isa_operand_type(first->opcode, (Slot)first_slot)) &&
         -distance < type_words(isa_operand_type(second->opcode, (Slot)second_slot));
}

// Whether `user` reads or writes, from slot `from` on, what `writer` writes.
static bool touches_result(const Instr *writer, const Instr *user, int from) {
  const Arg *result = &writer->args[SLOT_D];
  for (int slot = from; slot < SLOT_COUNT; slot++) {
    const Arg *arg = &user->args[slot];
    if (result->kind == ARG_REGISTER && arg->reg == result->reg) return true;
    if (result->kind != arg->kind) continue;
    if (arg->kind == ARG_PREDICATE) return true;
    if (arg->kind == ARG_MEMORY && memory_overlaps(writer, SLOT_D, user, slot)) return true;
  }
  return false;
}

static int64_t earliest_start(const Pipeline *pipeline, const Instr *instr) {
  int64_t start = pipeline->now;
  for (size_t i = 0; is_float_operation(instr) && i < RESULTS_IN_FLIGHT; i++)
    if (pipeline->results[i].ready > start && touches_result(pipeline->results[i].instr, instr, SLOT_A))
      start = pipeline->results[i].ready;
  return start;
}

static bool is_movable(const Instr *instr) {
  return instr->role == ROLE_CODE && instr_is_pure(instr);
}

static bool can_go_first(Instr *const *code, size_t candidate) {
  for (size_t i = 0; i < candidate; i++)
    if (touches_result(code[i], code[candidate], SLOT_D) || touches_result(code[candidate], code[i], SLOT_D))
      return false;
  return true;
}

// Moves the instruction that can start soonest to the front.
static void fill_gap(const Pipeline *pipeline, Instr **code, size_t count) {
  size_t best = 0;
  int64_t soonest = earliest_start(pipeline, code[0]);
  for (size_t i = 0; i < count && i < LOOKAHEAD && soonest > pipeline->now && is_movable(code[i]); i++) {
    int64_t start = earliest_start(pipeline, code[i]);
    if (start >= soonest || !can_go_first(code, i)) continue;
    best = i;
    soonest = start;
  }
  Instr *chosen = code[best];
  for (; best > 0; best--) code[best] = code[best - 1];
  code[0] = chosen;
}

static void schedule_block(const Machine *machine, Block *block) {
  Pipeline pipeline = {0};
  for (size_t i = 0; i < block->code.count; i++) {
    if (block->code.items[i]->role != ROLE_CODE) continue;
    fill_gap(&pipeline, block->code.items + i, block->code.count - i);
    const Instr *instr = block->code.items[i];
    pipeline.now = earliest_start(&pipeline, instr) + 1;
    if (!is_float_operation(instr)) continue;
    size_t slot = pipeline.result_count++ % RESULTS_IN_FLIGHT;
    pipeline.results[slot].instr = instr;
    pipeline.results[slot].ready = pipeline.now + machine->float_dependence;
  }
}

void schedule(const Backend *backend, Routine *routine) {
  EACH_BLOCK (block, routine) schedule_block(backend->program->machine, block);
}
