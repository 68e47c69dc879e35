// Tasks and functions. Code lies as high in memory as it can, so no label has an address until all of it is
// measured. But an instruction's length depends on its operands, since a small immediate needs no extra word.
// We break the circle by measuring with every label at UNPLACED, which is large, as real addresses of code
// are. Each instruction is then built again with the true addresses. It is an error if that changes its
// length, as `label - 0x5ff0` might.
//
// A *probe* is a `print` or an `assert`. It takes no words of code, and is kept in a table beside them, under
// the address of the next instruction.
#include "assembler.h"

#include "blocks.h"

// While code is measured, its names stand for any address that is too large for a short immediate.
enum { UNPLACED = 0x4000 };

// Where no instruction can end a task, it gets an `exit`. The place of a call's return is one such.
static void complete_task(Assembler *assembler, Statement *task) {
  const Statement *last = task->body.count ? task->body.items[task->body.count - 1] : task;
  if (last->kind == STATEMENT_INSTRUCTION && last->opcode != OP_CALL) return;
  if (last->kind == STATEMENT_LABEL) last = task;
  Statement *exit = ARENA_NEW(assembler->arena, Statement);
  *exit = (Statement){STATEMENT_INSTRUCTION, .at = last->at, .last = last->last, .opcode = OP_EXIT};
  VEC_PUSH(assembler->arena, task->body, exit);
}

static void check_task_id(Assembler *assembler, const AsmValue *id, int32_t task) {
  if (assembler_failed(assembler)) return;
  VEC_EACH (other, assembler->kernel.blocks)
    if (other->task == task)
      say_error(assembler->diagnostics, CODE_TASK_ID_ALREADY_TAKEN, id->at,
                "task ID already taken: '%s' has %d", other->name, task);
}

static void read_wait(Assembler *assembler, AsmAttributes attributes, CodeBlock *block) {
  block->queue = (uint8_t)attribute_integer(assembler, attributes, "once", 0, QUEUE_COUNT - 1, 0);
  for (BlockWait wait = WAITS_FOR_MESSAGE; wait <= RESTS_ON_CONDITION; wait++) {
    const AsmAttribute *given = attribute_find(attributes, wait_names[wait]);
    if (given && block->waits)
      say_error(assembler->diagnostics, CODE_GIVEN_TWICE, given->at,
                "a wait is given twice: keep '%s' or '%s'", wait_names[block->waits], wait_names[wait]);
    if (given) block->waits = wait;
  }
}

void block_declare(Assembler *assembler, Statement *statement) {
  // A task with an ID may have all of these, any other task those from `once` on, and a function the last.
  enum { WITH_ID = 0, WITHOUT_ID = 2, OF_FUNCTION = 5 };
  static const AttributeRule rules[] = {{"id", 1, 1, true},
                                        {"status", 1, 1, false},
                                        {"once", 1, 1, false},
                                        {"awaits", 0, 0, false},
                                        {"rests", 0, 0, false},
                                        {"handler", 1, 1, false},
                                        {0}};
  AsmAttributes attributes = statement->attributes;
  CodeBlock block = {.name = statement->name.name, .is_task = string_equal(statement->keyword, "task")};
  size_t others = attributes.count;
  for (const AttributeRule *rule = rules + WITHOUT_ID; rule->name; rule++)
    others -= attribute_find(attributes, rule->name) != NULL;
  bool has_id = block.is_task && others > 0;
  if (!attributes_check(assembler, statement, attributes,
                        rules + (has_id          ? WITH_ID
                                 : block.is_task ? WITHOUT_ID
                                                 : OF_FUNCTION)))
    return;
  read_wait(assembler, attributes, &block);
  block.task = (int32_t)attribute_integer(assembler, attributes, "id", 0, TASK_COUNT - 1, NO_INDEX);
  if (has_id) check_task_id(assembler, attribute_value(attributes, "id"), block.task);
  const AsmValue *status = attribute_value(attributes, "status"),
                 *handler = attribute_value(attributes, "handler");
  if (status)
    block.status = (BlockStatus)asm_value_choice(assembler, status, status_names, COUNT_OF(status_names));
  block.handler = handler ? asm_value_string(assembler, handler) : implied_handler(&block);
  block.at = source_line_of(assembler, statement);
  VEC_PUSH(assembler->arena, assembler->kernel.blocks, block);

  Name *name = name_declare(assembler, statement);
  name->task = block.task;
  name->address = UNPLACED;
  VEC_EACH (item, statement->body)
    if ((*item)->kind == STATEMENT_LABEL) name_declare(assembler, *item)->address = UNPLACED;
  if (block.is_task) complete_task(assembler, statement);
}

static uint64_t measure(Assembler *assembler, const Statement *item) {
  if (item->kind == STATEMENT_WORDS) {
    uint64_t count = words_count(item->values, TYPE_U16);
    if (count == 0 || count % 2)
      say_error(assembler->diagnostics, CODE_WRONG_NUMBER_OF_VALUES, item->at,
                "wrong number of values: code takes words in pairs");
    return count;
  }
  if (item->kind != STATEMENT_INSTRUCTION) return 0;
  Note note;
  uint16_t words[ISA_MAX_WORDS];
  Instruction instruction = instruction_build(assembler, item, &note);
  return isa_encode(&instruction, words);
}

static void report_overflow(Assembler *assembler, const Statement *item, uint64_t code_words) {
  size_t data_words = assembler->kernel.data.count;
  say_error(assembler->diagnostics, CODE_OUT_OF_PE_MEMORY, item->at,
            "out of PE memory: %zu words of data and %zu of code make %zu, and there are %d", data_words,
            (size_t)code_words, data_words + (size_t)code_words, MEMORY_WORDS);
}

static void give_addresses(Assembler *assembler) {
  uint16_t address = kernel_code_address(&assembler->kernel);
  VEC_EACH (block, assembler->statements) {
    if ((*block)->kind != STATEMENT_BLOCK) continue;
    name_of(assembler, *block)->address = address;
    VEC_EACH (item, (*block)->body) {
      if ((*item)->kind == STATEMENT_LABEL) name_of(assembler, *item)->address = address;
      address += (uint16_t)(*item)->length;
    }
  }
}

// Code that has no room above the data goes in the highest gap between variables that holds it. Returns where
// it then ends, or 0 if there is no such gap.
static size_t make_room_below(Assembler *assembler, uint64_t code_words) {
  Kernel *kernel = &assembler->kernel;
  bool *taken = ARENA_ARRAY(assembler->arena, bool, MEMORY_WORDS);
  VEC_EACH (symbol, kernel->symbols)
    if (symbol->address < MEMORY_WORDS) memset(taken + symbol->address, true, symbol_words(symbol));
  size_t floor = 0; // `ldt` reads only what lies below the code
  VEC_EACH (statement, assembler->statements) {
    if ((*statement)->kind != STATEMENT_DESCRIPTOR || attribute_find((*statement)->attributes, "register"))
      continue;
    size_t end = name_of(assembler, *statement)->address + (size_t)DESCRIPTOR_WORDS;
    if (end > floor) floor = end;
  }
  size_t start = 0, end = code_gap(taken, floor, code_words, &start);
  if (end) kernel->data.count = start;
  return end;
}

void code_place(Assembler *assembler) {
  Kernel *kernel = &assembler->kernel;
  uint64_t total = 0;
  const Statement *first_left_out = NULL;
  VEC_EACH (block, assembler->statements) {
    if ((*block)->kind != STATEMENT_BLOCK) continue;
    VEC_EACH (item, (*block)->body) {
      total += (*item)->length = measure(assembler, *item);
      if (!first_left_out && kernel->data.count + total > MEMORY_WORDS) first_left_out = *item;
    }
  }
  if (assembler_failed(assembler)) return;
  size_t end = first_left_out ? make_room_below(assembler, total) : MEMORY_WORDS;
  if (!end) {
    report_overflow(assembler, first_left_out, total);
    return;
  }
  kernel->code.count = kernel->code.capacity = total + MEMORY_WORDS - end;
  kernel->code.items = ARENA_ARRAY(assembler->arena, uint16_t, kernel->code.count);
  give_addresses(assembler);
}

static Instruction build_and_warn(Assembler *assembler, const Statement *statement, Note *note) {
  Instruction instruction = instruction_build(assembler, statement, note);
  VEC_EACH (value, statement->values)
    warn_of_decimal_bits(assembler, value, isa_ops[instruction.opcode].source);
  return instruction;
}

static void add_probe_instruction(Assembler *assembler, const Statement *statement, Probe *probe) {
  static const AttributeRule none[] = {{0}};
  if (!attributes_check(assembler, statement, statement->attributes, none)) return;
  Note note;
  Instruction instruction = build_and_warn(assembler, statement, &note);
  if (assembler_failed(assembler)) return;
  OperandKind destination = instruction.operands[SLOT_D].kind;
  if (isa_ops[instruction.opcode].form < FORM_UNARY || isa_is_vector(&instruction) ||
      (destination != OPERAND_REGISTER && destination != OPERAND_PREDICATE))
    say_error(assembler->diagnostics, CODE_BAD_PROBE, statement->at,
              "bad probe: its instructions may only compute scalars into registers");
  uint16_t words[ISA_MAX_WORDS];
  size_t length = isa_encode(&instruction, words);
  for (size_t i = 0; i < length; i++) VEC_PUSH(assembler->arena, probe->code, words[i]);
}

static void add_probe_value(Assembler *assembler, const AsmAttribute *part, Probe *probe) {
  ProbeValue value = {0};
  if (type_from_name(part->name, &value.type))
    value.operand = operand_build(assembler, part->values.items, value.type);
  else
    say_error(assembler->diagnostics, CODE_UNKNOWN_TYPE, part->at,
              "unknown type: use xp, u16, hp, i32, u32 or sp");
  if (value.operand.kind == OPERAND_DESCRIPTOR)
    say_error(assembler->diagnostics, CODE_BAD_PROBE, part->values.items->at,
              "bad probe: it cannot read a descriptor");
  VEC_PUSH(assembler->arena, probe->values, value);
}

static void add_probe(Assembler *assembler, const Statement *statement, uint16_t address) {
  static const AttributeRule rules[] = {
      {"hex", 0, 0, false}, {"more", 0, 0, false}, {"if", 0, 0, false}, {0}};
  enum { OF_PRINT = 0, OF_ASSERT = 2, OF_PROBE = 3 };
  AsmAttributes attributes = statement->attributes;
  Probe probe = {.address = address,
                 .is_assert = string_equal(statement->keyword, "assert"),
                 .conditional = attribute_find(attributes, "if"),
                 .text = statement->name.name,
                 .at = source_line_of(assembler, statement),
                 .is_hex = attribute_find(attributes, "hex"),
                 .has_more = attribute_find(attributes, "more"),
                 .runs_aside = string_equal(statement->keyword, "probe")};
  if (!attributes_check(assembler, statement, attributes,
                        rules + (probe.runs_aside  ? OF_PROBE
                                 : probe.is_assert ? OF_ASSERT
                                                   : OF_PRINT)))
    return;
  if (probe.runs_aside && !kernel_aside(&assembler->kernel, probe.text))
    say_error(assembler->diagnostics, CODE_BAD_PROBE, statement->name.at,
              "bad probe: it must stand in a task or a function, and name an `aside`");
  if (probe.runs_aside && statement->parts.count > ASIDE_WORDS / 2)
    say_error(assembler->diagnostics, CODE_BAD_PROBE, statement->at,
              "bad probe: an aside takes at most %d values", ASIDE_WORDS / 2);
  if ((probe.is_assert || probe.conditional) && statement->parts.count == 0)
    say_error(assembler->diagnostics, CODE_BAD_PROBE, statement->at, "bad probe: it needs a value to test");
  VEC_EACH (part, statement->parts) add_probe_value(assembler, part, &probe);
  VEC_EACH (instruction, statement->body) add_probe_instruction(assembler, *instruction, &probe);
  VEC_PUSH(assembler->arena, assembler->kernel.probes, probe);
}

// A branch to a name skips the probes that stand before that name.
static void shield_probes(Kernel *kernel, uint16_t address) {
  for (size_t i = kernel->probes.count; i-- > 0;) {
    Probe *probe = &kernel->probes.items[i];
    if (probe->address != address || probe->fall_through_only) return;
    probe->fall_through_only = true;
  }
}

static void add_code(Assembler *assembler, const Statement *item, uint16_t address, bool last_of_task) {
  uint16_t *to = assembler->kernel.code.items + (address - kernel_code_address(&assembler->kernel));
  Note note = {.within = {NO_INDEX, NO_INDEX, NO_INDEX}};
  if (item->kind == STATEMENT_WORDS) {
    words_fill(assembler, item->values, TYPE_U16, to);
  } else {
    Instruction instruction = build_and_warn(assembler, item, &note);
    if (last_of_task && implies_end(instruction.opcode, instruction.guarded)) instruction.ends_task = true;
    uint16_t words[ISA_MAX_WORDS];
    if (isa_encode(&instruction, words) == item->length)
      memcpy(to, words, item->length * sizeof *words);
    else if (!assembler_failed(assembler))
      say_error(
          assembler->diagnostics, CODE_BAD_ADDRESS, item->at,
          "bad address: this instruction's length depends on where the code lies; write a plain number");
  }
  cues_add(assembler, item, address);
  note.address = address;
  note.at = source_line_of(assembler, item);
  VEC_PUSH(assembler->arena, assembler->kernel.notes, note);
}

static void fill_block(Assembler *assembler, const Statement *statement, CodeBlock *block) {
  uint16_t address = block->address = name_of(assembler, statement)->address;
  shield_probes(&assembler->kernel, address);
  for (size_t i = 0; i < statement->body.count; i++) {
    const Statement *item = statement->body.items[i];
    if (item->kind == STATEMENT_LABEL) {
      shield_probes(&assembler->kernel, address);
      VEC_PUSH(assembler->arena, assembler->kernel.labels, (Label){item->name.name, address});
    } else if (item->kind == STATEMENT_PROBE) {
      add_probe(assembler, item, address);
    } else {
      add_code(assembler, item, address, block->is_task && i + 1 == statement->body.count);
    }
    address += (uint16_t)item->length;
  }
}

void code_fill(Assembler *assembler) {
  CodeBlock *block = assembler->kernel.blocks.items;
  VEC_EACH (statement, assembler->statements)
    if ((*statement)->kind == STATEMENT_BLOCK) fill_block(assembler, *statement, block++);
}
