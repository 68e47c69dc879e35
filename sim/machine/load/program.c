// Decodes a kernel: its instructions and probes, and its state at power-on.
#include "machine/load/program.h"

static uint32_t bounds_of(int32_t symbol) {
  return (uint32_t)(symbol + 1);
}

const Op *program_op_at(const Program *program, uint32_t address) {
  if (address < program->code_address || address >= program->code_end || address % 2) return NULL;
  return program->op_at[(address - program->code_address) / 2];
}

uint8_t program_input_for(const Program *program, const uint8_t colors[QUEUE_COUNT], uint8_t color) {
  uint8_t queue = 0;
  while (queue < NO_QUEUE && !(program->inputs >> queue & 1 && colors[queue] == color)) queue++;
  return queue;
}

static void own_memory_to(Program *program, size_t end) {
  if (end > program->memory_words && end <= program->code_address) program->memory_words = (uint16_t)end;
}

static void read_symbols(Program *program, Arena *arena) {
  const Kernel *kernel = program->kernel;
  Bounds *bounds = ARENA_ARRAY(arena, Bounds, kernel->symbols.count + 1);
  program->bounds = bounds;
  *bounds++ = (Bounds){0, UINT16_MAX + 2};
  own_memory_to(program, kernel->data.count);
  VEC_EACH (symbol, kernel->symbols) {
    int32_t end = symbol->address + (int32_t)symbol_words(symbol);
    *bounds++ = (Bounds){symbol->address, end};
    own_memory_to(program, (size_t)end);
  }
}

// The first pass, with no table, finds how long the table must be.
static void mark_bounds(Program *program, uint32_t *table, uint16_t address, int32_t symbol) {
  if (symbol == NO_INDEX) return;
  if (table)
    table[address] = bounds_of(symbol);
  else if (address >= program->bounds_end)
    program->bounds_end = address + 1U;
}

static void mark_all_bounds(Program *program, uint32_t *table) {
  VEC_EACH (symbol, program->kernel->symbols) mark_bounds(program, table, symbol->address, symbol->walks);
  VEC_EACH (named, program->kernel->descriptors)
    if (!named->in_register) mark_bounds(program, table, named->place, named->within);
}

static void read_descriptors(Program *program, Arena *arena) {
  mark_all_bounds(program, NULL);
  uint32_t *table = ARENA_ARRAY(arena, uint32_t, program->bounds_end);
  mark_all_bounds(program, table);
  program->bounds_at = table;
  program->thread_count = 1;
  VEC_EACH (named, program->kernel->descriptors) {
    if (!named->in_register) continue;
    program->presets[named->place] = (Described){named->descriptor, bounds_of(named->within)};
    if (named->descriptor.microthread + 2 > program->thread_count)
      program->thread_count = (uint8_t)(named->descriptor.microthread + 2);
  }
}

static void read_queues(Program *program) {
  VEC_EACH (queue, program->kernel->queues) {
    *(queue->output ? &program->outputs : &program->inputs) |= 1U << queue->id;
    (queue->output ? program->output_colors : program->input_colors)[queue->id] = queue->color;
    if (queue->filtered && !queue->output)
      program->filters[queue->id] =
          (Filter){true, queue->filter_limit, queue->filter_maxpass, queue->filter_start};
    if (!queue->has_outbox) continue;
    program->outboxed |= 1U << queue->id;
    program->outboxes[queue->id] = program->kernel->symbols.items[queue->outbox].address;
  }
}

// A burst keeps out the other queues of its color too.
static void find_gated_queues(Program *program) {
  program->gated = program->outboxed;
  VEC_EACH (named, program->kernel->descriptors) {
    if (!packing_is_burst(named->descriptor.packing)) continue;
    for (int queue = 0; queue < QUEUE_COUNT; queue++)
      if (program->output_colors[queue] == program->output_colors[named->descriptor.queue])
        program->gated |= 1U << queue;
  }
}

static void read_tasks(Program *program, Op *ops) {
  program->blocked = (1U << QUEUE_COUNT) - 1;
  VEC_EACH (block, program->kernel->blocks) {
    const Op *entry = program_op_at(program, block->address);
    if (entry && block->waits) {
      ops[entry - program->ops].waiter = block;
      program->has_waiters = true;
    }
    if (block->task == NO_INDEX) continue;
    uint64_t bit = (uint64_t)1 << block->task;
    program->entries[block->task] = entry;
    if (entry) program->has_entry |= bit;
    program->blocked = block->status == STATUS_BLOCK ? program->blocked | bit : program->blocked & ~bit;
    if (block->status == STATUS_ACTIVE) program->activated |= bit;
  }
}

static Op decode_op(Program *program, uint16_t address, size_t *words) {
  Op op = {.address = address, .guard = AT_ZERO, .class = CLASS_INVALID};
  const Instruction *instruction = &op.instruction;
  *words = address == program->code_end
               ? 0
               : isa_decode(program->kernel->code.items + (address - program->code_address),
                            program->code_end - address, &op.instruction);
  if (*words == 0) {
    *words = 2;
    return (Op){.address = address, .guard = AT_ZERO, .class = CLASS_INVALID};
  }
  op.class = isa_ops[instruction->opcode].form < FORM_UNARY ? CLASS_COMMAND
             : isa_is_vector(instruction)                   ? CLASS_VECTOR
                                                            : CLASS_SCALAR;
  op.ends_task = instruction->ends_task;
  if (instruction->guarded) {
    op.guard = (int16_t)(AT_PREDICATES + instruction->predicate);
    op.guard_value = !instruction->negated;
  }
  const Note *note = kernel_note(program->kernel, address);
  for (int slot = 0; note && slot < SLOT_S; slot++) op.bounds[slot] = bounds_of(note->within[slot]);
  if (instruction->opcode == OP_LDT) {
    uint8_t *slot = &program->loaded_slot[instruction->operands[SLOT_D].number];
    if (!*slot) *slot = ++program->loaded_count;
    program->thread_count = THREAD_COUNT;
  }
  return op;
}

// Returns their number.
static size_t decode_ops(Program *program, Op *ops, const Op **op_at) {
  const Kernel *kernel = program->kernel;
  size_t count = 0, probe = 0, cue = 0, words = 0;
  for (size_t address = program->code_address; address <= program->code_end; address += words) {
    const Op **entry = &op_at[(address - program->code_address) / 2];
    for (; probe < kernel->probes.count && kernel->probes.items[probe].address <= address; probe++) {
      if (!*entry && !kernel->probes.items[probe].fall_through_only) *entry = &ops[count];
      ops[count++] = (Op){
          .class = CLASS_PROBE, .address = (uint16_t)address, .guard = AT_ZERO, .probe = (uint32_t)probe};
    }
    if (!*entry) *entry = &ops[count];
    ops[count++] = decode_op(program, (uint16_t)address, &words);
    for (; cue < kernel->cues.count && kernel->cues.items[cue].address <= address; cue++)
      ops[count - 1].blends |= kernel->cues.items[cue].kind == CUE_BLEND;
  }
  return count;
}

// NULL if it must be made each time that the instruction starts.
static const Plan *fixed_plan(const Program *program, Arena *arena, const Machine *machine, const Op *op) {
  const Described *described[SLOT_S] = {0};
  for (int slot = 0; slot < SLOT_S; slot++) {
    const Operand *operand = &op->instruction.operands[slot];
    if (operand->kind != OPERAND_DESCRIPTOR) continue;
    if (program->loaded_slot[operand->number]) return NULL;
    described[slot] = &program->presets[operand->number];
  }
  Plan plan;
  if (!plan_build(&plan, machine, program, op, described)) return NULL;
  uint8_t output = plan.start.queues[SLOT_D];
  if (output != NO_QUEUE && !(program->outputs >> output & 1)) return NULL;
  Plan *kept = arena_copy(arena, &plan, sizeof plan);
  kept->start.plan = kept;
  return kept;
}

void program_decode(Program *program, Arena *arena, const Machine *machine, const Kernel *kernel,
                    uint32_t index) {
  *program = (Program){.kernel = kernel,
                       .index = index,
                       .code_address = kernel_code_address(kernel),
                       .code_end = kernel_code_end(kernel)};
  read_symbols(program, arena);
  read_descriptors(program, arena);
  read_queues(program);
  find_gated_queues(program);
  size_t places = program_places(program);
  Op *ops = ARENA_ARRAY(arena, Op, places + kernel->probes.count);
  const Op **op_at = ARENA_ARRAY(arena, const Op *, places);
  program->op_count = (uint32_t)decode_ops(program, ops, op_at);
  program->ops = ops;
  program->op_at = op_at;
  read_tasks(program, ops);
  for (uint32_t i = 0; i < program->op_count; i++) {
    ops[i].index = i;
    if (ops[i].class == CLASS_VECTOR) ops[i].plan = fixed_plan(program, arena, machine, &ops[i]);
  }
  program_time(program, ops, program->op_count, machine);
  if (!kernel->asides) return;
  Program *asides = ARENA_NEW(arena, Program);
  program_decode(asides, arena, machine, kernel->asides, index);
  program->asides = asides;
}
