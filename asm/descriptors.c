// Descriptors, and the queues that they read and write.
#include "assembler.h"

#include "isa/text.h"

// clang-format off
#define THREAD_FIELDS                                                                                        \
  {"index", 0, 0, false}, {"upr", 1, 1, false},                                                              \
  {"activate", 1, 1, false}, {"unblock", 1, 1, false}, {"arrive", 1, 1, false}, {0}

static const AttributeRule field_rules[][10] = {
    [DESCRIPTOR_VECTOR] = {{"base", 1, 1, true}, {"length", 1, 1, false}, {"stride", 1, 1, true}, THREAD_FIELDS},
    [DESCRIPTOR_WALK] = {{"base", 1, 1, true}, {"shape", 1, 1, true}, THREAD_FIELDS},
    [DESCRIPTOR_CURSOR] = {{"state", 1, 1, true}, {"length", 1, 1, false}, THREAD_FIELDS},
    [DESCRIPTOR_FIFO] = {{"state", 1, 1, true}, {"length", 1, 1, false}, THREAD_FIELDS},
    [DESCRIPTOR_RECV] = {{"qid", 1, 1, true}, {"length", 1, 1, false}, THREAD_FIELDS},
    [DESCRIPTOR_SEND] = {{"qid", 1, 1, true}, {"length", 1, 1, false}, {"pack", 1, 1, false}, THREAD_FIELDS},
};
// clang-format on

static DescriptorKind kind_of(const Statement *statement) {
  DescriptorKind kind = DESCRIPTOR_VECTOR;
  while (!string_equal(descriptor_kind_names[kind], statement->keyword)) kind++;
  return kind == DESCRIPTOR_VECTOR && attribute_find(statement->parts, "shape") ? DESCRIPTOR_WALK : kind;
}

void descriptor_declare(Assembler *assembler, const Statement *statement) {
  static const AttributeRule in_register[] = {{"register", 1, 1, false}, {0}};
  static const AttributeRule anywhere[] = {{"register", 1, 1, false}, {"address", 1, 1, false}, {0}};
  bool presets = attribute_find(statement->attributes, "register");
  if (attributes_check(assembler, statement, statement->attributes, presets ? in_register : anywhere))
    attributes_check(assembler, statement, statement->parts, field_rules[kind_of(statement)]);
  name_declare(assembler, statement);
}

static void read_thread(Assembler *assembler, AsmAttributes fields, Descriptor *descriptor) {
  const AsmValue *thread = attribute_value(fields, "upr");
  descriptor->microthread = MAIN_THREAD;
  if (thread && !asm_value_is_word(thread, "NONE"))
    descriptor->microthread = (int8_t)asm_value_integer(assembler, thread, 0, MICROTHREAD_COUNT - 1);
  for (Completion done = DONE_ACTIVATE; done <= DONE_ARRIVE; done++) {
    const AsmValue *task = attribute_value(fields, completion_names[done]);
    if (!task) continue;
    if (descriptor->done != DONE_NOTHING)
      say_error(assembler->diagnostics, CODE_GIVEN_TWICE, task->at,
                "a completion is given twice: keep .%s or .%s", completion_names[descriptor->done],
                completion_names[done]);
    descriptor->done = done;
    int32_t named = name_task(assembler, task);
    AsmValue id = named == NO_INDEX ? *task : (AsmValue){.at = task->at, .number = named};
    descriptor->task = (uint8_t)asm_value_integer(assembler, &id, 0, TASK_FIRST_NAMED - 1);
  }
}

static uint16_t address_field(Assembler *assembler, AsmAttributes fields, const char *name) {
  const AsmValue *value = attribute_value(fields, name);
  return value ? (uint16_t)asm_value_bits(assembler, value, TYPE_U16) : 0;
}

static Descriptor read_fields(Assembler *assembler, const Statement *statement) {
  AsmAttributes fields = statement->parts;
  Descriptor descriptor = {.kind = kind_of(statement), .length = LENGTH_ENDLESS};
  descriptor.base = address_field(assembler, fields, descriptor.kind <= DESCRIPTOR_WALK ? "base" : "state");
  descriptor.shape = address_field(assembler, fields, "shape");
  descriptor.stride = (int16_t)attribute_integer(assembler, fields, "stride", INT16_MIN, INT16_MAX, 0);
  descriptor.queue = (uint8_t)attribute_integer(assembler, fields, "qid", 0, QUEUE_COUNT - 1, 0);
  descriptor.add_index = attribute_find(fields, "index");
  const AsmValue *length = attribute_value(fields, "length"), *packing = attribute_value(fields, "pack");
  if (length && !asm_value_is_word(length, "inf"))
    descriptor.length = (uint16_t)asm_value_integer(assembler, length, 0, LENGTH_ENDLESS - 1);
  if (packing)
    descriptor.packing =
        (Packing)asm_value_choice(assembler, packing, packing_names, COUNT_OF(packing_names));
  read_thread(assembler, fields, &descriptor);
  return descriptor;
}

static uint16_t claim_register(Assembler *assembler, const AsmValue *value, const AsmValue **holders) {
  if (value->letter != 'T' || value->name || value->has_number || value->bracketed) {
    say_error(assembler->diagnostics, CODE_WRONG_VALUE, value->at,
              "expected a descriptor register, from T00 to T2f");
  } else if (holders[value->register_number]) {
    Diagnostic error =
        diagnostic_error(CODE_ALREADY_PRESET, value->at,
                         "T%02x is already preset; put one descriptor in memory, and load it with ldt",
                         value->register_number);
    diagnostic_note(&error, holders[value->register_number]->at, "the first is here");
    say_diagnostic(assembler->diagnostics, &error);
  } else {
    holders[value->register_number] = value;
  }
  return value->register_number;
}

void descriptors_fill(Assembler *assembler) {
  const AsmValue *holders[DESCRIPTOR_REGISTERS] = {0};
  VEC_EACH (each, assembler->statements) {
    const Statement *statement = *each;
    if (statement->kind != STATEMENT_DESCRIPTOR) continue;
    const AsmValue *preset = attribute_value(statement->attributes, "register");
    const AsmValue *base = attribute_value(statement->parts, "base");
    NamedDescriptor named = {.name = statement->name.name, .in_register = preset != NULL};
    named.place =
        preset ? claim_register(assembler, preset, holders) : name_of(assembler, statement)->address;
    named.descriptor = read_fields(assembler, statement);
    named.within = base ? name_symbol(assembler, base) : NO_INDEX;
    named.at = source_line_of(assembler, statement);
    if (!preset) descriptor_encode(&named.descriptor, assembler->kernel.data.items + named.place);
    VEC_PUSH(assembler->arena, assembler->kernel.descriptors, named);
  }
}

static void check_sharing(Assembler *assembler, const Statement *statement, const Queue *queue) {
  VEC_EACH (other, assembler->kernel.queues) {
    if (other->output != queue->output || other->id != queue->id) continue;
    if (other->color != queue->color)
      say_error(assembler->diagnostics, CODE_QUEUE_ALREADY_TAKEN, statement->name.at,
                "queue already taken: '%s' has queue %d, with color %d", other->socket, other->id,
                other->color);
    return;
  }
}

void queue_declare(Assembler *assembler, const Statement *statement) {
  static const AttributeRule input[] = {
      {"in", 0, 0, true}, {"id", 1, 1, true}, {"color", 1, 1, true}, {"filter", 3, 3, false}, {0}};
  static const AttributeRule output[] = {
      {"out", 0, 0, true}, {"id", 1, 1, true}, {"color", 1, 1, true}, {"outbox", 1, 1, false}, {0}};
  AsmAttributes attributes = statement->attributes;
  Queue queue = {.socket = statement->name.name, .output = attribute_find(attributes, "out")};
  if (!attributes_check(assembler, statement, attributes, queue.output ? output : input)) return;
  queue.id = (uint8_t)attribute_integer(assembler, attributes, "id", 0, QUEUE_COUNT - 1, 0);
  queue.color = (uint8_t)attribute_integer(assembler, attributes, "color", 0, COLOR_COUNT - 1, 0);
  const AsmValue *filter = attribute_value(attributes, "filter");
  if (filter) {
    queue.filtered = true;
    queue.filter_limit = (uint32_t)asm_value_integer(assembler, &filter[0], 0, UINT32_MAX);
    queue.filter_maxpass = (uint32_t)asm_value_integer(assembler, &filter[1], 0, UINT32_MAX);
    queue.filter_start = (uint32_t)asm_value_integer(assembler, &filter[2], 0, UINT32_MAX);
  }
  queue.at = source_line_of(assembler, statement);
  if (!assembler_failed(assembler)) check_sharing(assembler, statement, &queue);
  VEC_PUSH(assembler->arena, assembler->kernel.queues, queue);
}

void queues_fill(Assembler *assembler) {
  Kernel *kernel = &assembler->kernel;
  Queue *next = kernel->queues.items;
  VEC_EACH (statement, assembler->statements) {
    if ((*statement)->kind != STATEMENT_QUEUE) continue;
    Queue *queue = next++;
    const AsmValue *outbox = attribute_value((*statement)->attributes, "outbox");
    if (!outbox) continue;
    int32_t index = asm_value_is_name(outbox) ? name_symbol(assembler, outbox) : NO_INDEX;
    queue->has_outbox = index != NO_INDEX && kernel_may_be_outbox(kernel, &kernel->symbols.items[index]);
    queue->outbox = (uint32_t)index;
    if (!queue->has_outbox)
      say_error(assembler->diagnostics, CODE_WRONG_VALUE, outbox->at,
                "expected the name of a variable of at least %d words that lies below the code",
                OUTBOX_MARKS);
  }
}
