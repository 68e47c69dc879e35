// The listing's asides (ir/aside.h), straight from the structured IR.
//
// An aside takes no cycles and none of the PE's memory, so its code need not be good. Every temp, local and
// intermediate value gets words of its own among those that asides may use, and each operation works on them
// where they lie. Registers serve only where an instruction needs one: R0 as an index, and D2 as the last
// operand. So `y <- x * 2. + 1.` becomes
//
//   fmuls [0x8004] = [0x8000], 0x40000000;
//   fadds [0x8006] = [0x8004], 0x3f800000;
//   mov32 [0x8002] = [0x8006];
#include "backend/emit/emit.h"

enum { INDEX_IN = 0, LAST_OPERAND_IN = 2 };

// An operand, with the name to write its address by.
typedef struct Named {
  Operand operand;
  Anchor anchor;
} Named;

typedef struct AsideLoop {
  const char *latch, *exit;
} AsideLoop;

// The words of a function that its callers use.
typedef struct AsideFrame {
  bool is_called; // by another aside; if not, a probe starts it
  uint32_t params, result, link;
} AsideFrame;

typedef struct AsideWriter {
  Emitter *emitter;
  AsideFrame *frames; // by function ID
  uint32_t *objects;  // addresses by ID, or 0
  uint32_t *temps;    // likewise, for the function in hand
  uint32_t next;      // the first address that is free
  size_t code_words;
  bool ends_in_probe;
  const AsideFrame *frame;
  const AsideLoop *loop;
} AsideWriter;

static uint32_t take_words(AsideWriter *writer, uint32_t words) {
  uint32_t address = writer->next;
  writer->next += words + words % 2;
  return address;
}

static Named memory_at(uint32_t address) {
  return (Named){.operand = {OPERAND_MEMORY, 0, (uint16_t)address}};
}

static Named number(uint32_t bits) {
  return (Named){.operand = {OPERAND_IMMEDIATE, 0, bits}};
}

static Named label(const char *name) {
  return (Named){{OPERAND_IMMEDIATE, 0, 0}, {name, 0}};
}

static Named in_register(uint8_t register_number) {
  return (Named){.operand = {OPERAND_REGISTER, register_number, 0}};
}

static Named temp_words(AsideWriter *writer, const IrTemp *temp) {
  if (!writer->temps[temp->id]) writer->temps[temp->id] = take_words(writer, 2);
  return memory_at(writer->temps[temp->id]);
}

static Anchor object_anchor(AsideWriter *writer, const IrObject *object) {
  if (!object || object->storage != STORAGE_ASIDE) return anchor_of(writer->emitter, object);
  const IrObject *root = ir_root(object);
  if (!writer->objects[root->id]) writer->objects[root->id] = take_words(writer, root->words);
  return (Anchor){NULL, (uint16_t)(writer->objects[root->id] + (uint32_t)object->alias_offset)};
}

// ---- Instructions

static void put_guarded(AsideWriter *writer, Guard guard, Opcode opcode, const Named operands[SLOT_COUNT]) {
  Instruction instruction = {
      .opcode = opcode, .guarded = guard != GUARD_NONE, .negated = guard == GUARD_FALSE};
  Remarks remarks = {0};
  for (int slot = 0; slot < SLOT_COUNT; slot++) {
    instruction.operands[slot] = operands[slot].operand;
    remarks.anchors[slot] = operands[slot].anchor;
  }
  uint16_t words[ISA_MAX_WORDS];
  writer->ends_in_probe = false;
  writer->code_words += isa_encode(&instruction, words);
  text_add(writer->emitter->out, "  ");
  isa_print_instruction(writer->emitter->out, &instruction, &remarks);
  text_add(writer->emitter->out, ";\n");
}

static void put(AsideWriter *writer, Opcode opcode, Named d, Named a, Named b) {
  put_guarded(writer, GUARD_NONE, opcode, (Named[SLOT_COUNT]){d, a, b});
}

static void put_move(AsideWriter *writer, ScalarType type, Named d, Named a) {
  put(writer, move_opcode(type), d, a, (Named){0});
}

static void put_jump(AsideWriter *writer, Guard guard, Named target) {
  put_guarded(writer, guard, OP_JMP, (Named[SLOT_COUNT]){[SLOT_A] = target});
}

// Jumps to `target` unless `a` and `b` compare so.
static void put_test(AsideWriter *writer, Opcode comparison, Named a, Named b, const char *target) {
  put(writer, comparison, (Named){.operand.kind = OPERAND_PREDICATE}, a, b);
  put_jump(writer, GUARD_FALSE, label(target));
}

// A jump to any label at an address skips the probes before the last one there.
static void put_label(AsideWriter *writer, const char *name) {
  if (writer->ends_in_probe) put(writer, OP_NOP, (Named){0}, (Named){0}, (Named){0});
  text_printf(writer->emitter->out, "%s:\n", name);
}

static const char *new_label(AsideWriter *writer, const char *name) {
  return unique_name(&writer->emitter->names, name);
}

// ---- Expressions

static Named compute(AsideWriter *writer, const IrExpr *expr);

// One with a run-time offset holds only until the next is asked for.
static Named locate(AsideWriter *writer, IrPlace place) {
  Named named = {.anchor = object_anchor(writer, place.object)};
  bool is_fixed = place.offset->kind == EXPR_CONST;
  if (!is_fixed) put_move(writer, TYPE_I16, in_register(INDEX_IN), compute(writer, place.offset));
  named.operand = (Operand){is_fixed ? OPERAND_MEMORY : OPERAND_INDEXED, INDEX_IN,
                            (uint16_t)(named.anchor.address + (is_fixed ? place.offset->bits : 0))};
  return named;
}

static Named compute_operation(AsideWriter *writer, const IrExpr *expr) {
  Named operands[SLOT_COUNT] = {0};
  for (int k = 0; k < expr->arg_count; k++) operands[SLOT_A + k] = compute(writer, expr->args[k]);
  if (operands[SLOT_S].operand.kind == OPERAND_MEMORY) {
    put_move(writer, expr->args[2]->type, in_register(LAST_OPERAND_IN), operands[SLOT_S]);
    operands[SLOT_S] = in_register(LAST_OPERAND_IN);
  }
  operands[SLOT_D] = memory_at(take_words(writer, 2));
  put_guarded(writer, GUARD_NONE, ir_opcode(expr), operands);
  return operands[SLOT_D];
}

static Named compute(AsideWriter *writer, const IrExpr *expr) {
  switch (expr->kind) {
  case EXPR_TEMP: return temp_words(writer, expr->temp);
  case EXPR_ADDRESS: {
    Anchor anchor = object_anchor(writer, expr->place.object);
    return (Named){{OPERAND_IMMEDIATE, 0, anchor.address}, anchor};
  }
  case EXPR_LOAD: {
    Named source = locate(writer, expr->place);
    if (source.operand.kind == OPERAND_MEMORY) return source;
    Named copy = memory_at(take_words(writer, 2));
    put_move(writer, expr->type, copy, source);
    return copy;
  }
  case EXPR_OP: return expr->op == IR_COPY ? compute(writer, expr->args[0]) : compute_operation(writer, expr);
  default: return number(expr->bits);
  }
}

// ---- Statements

static void write_block(AsideWriter *writer, const IrBlock *block);

static void write_if(AsideWriter *writer, const IrStmt *stmt) {
  const char *otherwise = new_label(writer, "else"), *end = new_label(writer, "ahead");
  put_test(writer, type_words(stmt->value->type) == 2 ? OP_NE32 : OP_NE16, compute(writer, stmt->value),
           number(0), otherwise);
  write_block(writer, &stmt->body);
  if (stmt->otherwise.count) put_jump(writer, GUARD_NONE, label(end));
  put_label(writer, otherwise);
  write_block(writer, &stmt->otherwise);
  if (stmt->otherwise.count) put_label(writer, end);
}

static void write_loop(AsideWriter *writer, const IrStmt *stmt) {
  const AsideLoop *outer = writer->loop;
  const char *top = new_label(writer, "loop");
  AsideLoop loop = {new_label(writer, "again"), new_label(writer, "ahead")};
  bool is_wide = stmt->temp && type_words(stmt->temp->type) == 2;
  Named index = stmt->temp ? temp_words(writer, stmt->temp) : (Named){0},
        limit = memory_at(take_words(writer, 2));
  if (stmt->limit) put_move(writer, stmt->limit->type, limit, compute(writer, stmt->limit));
  if (stmt->temp) put_move(writer, stmt->temp->type, index, compute(writer, stmt->value));
  put_label(writer, top);
  if (stmt->limit) put_test(writer, is_wide ? OP_LT32 : OP_LT16, index, limit, loop.exit);
  writer->loop = &loop;
  write_block(writer, &stmt->body);
  writer->loop = outer;
  put_label(writer, loop.latch);
  if (stmt->temp) put(writer, is_wide ? OP_ADD32 : OP_ADD16, index, index, number(1));
  put_jump(writer, GUARD_NONE, label(top));
  put_label(writer, loop.exit);
}

static void write_call(AsideWriter *writer, const IrStmt *stmt) {
  const AsideFrame *callee = &writer->frames[stmt->function->id];
  for (size_t k = 0; k < stmt->args.count; k++) {
    const IrExpr *argument = stmt->args.items[k];
    put_move(writer, argument->type, memory_at(callee->params + 2 * (uint32_t)k), compute(writer, argument));
  }
  put(writer, OP_CALL, memory_at(callee->link), label(writer->emitter->aside_names[stmt->function->id]),
      (Named){0});
  if (stmt->temp)
    put_move(writer, stmt->temp->type, temp_words(writer, stmt->temp), memory_at(callee->result));
}

static void write_return(AsideWriter *writer, const IrExpr *value) {
  const AsideFrame *frame = writer->frame;
  if (value) put_move(writer, value->type, memory_at(frame->result), compute(writer, value));
  if (frame->is_called)
    put_jump(writer, GUARD_NONE, memory_at(frame->link));
  else
    put(writer, OP_EXIT, (Named){0}, (Named){0}, (Named){0});
}

static void write_probe(AsideWriter *writer, const IrStmt *stmt) {
  Emitter *emitter = writer->emitter;
  Named *values = ARENA_ARRAY(emitter->backend->arena, Named, stmt->args.count);
  for (size_t k = 0; k < stmt->args.count; k++) values[k] = compute(writer, stmt->args.items[k]);
  text_add(emitter->out, "  ");
  emit_probe_start(emitter, stmt);
  for (size_t k = 0; k < stmt->args.count; k++) {
    ScalarType type = stmt->args.items[k]->type;
    text_printf(emitter->out, "%s%s ", k ? ", " : "", type_name(type));
    isa_print_operand(emitter->out, values[k].operand, type, values[k].anchor);
  }
  text_add(emitter->out, ") { }");
  end_line(emitter, stmt->at);
  writer->ends_in_probe = true;
}

static void write_statement(AsideWriter *writer, const IrStmt *stmt) {
  switch (stmt->kind) {
  case IR_SET:
    put_move(writer, stmt->temp->type, temp_words(writer, stmt->temp), compute(writer, stmt->value));
    break;
  case IR_STORE: {
    Named value = compute(writer, stmt->value);
    put_move(writer, stmt->value->type, locate(writer, stmt->place), value);
    break;
  }
  case IR_CALL: write_call(writer, stmt); break;
  case IR_RETURN: write_return(writer, stmt->value); break;
  case IR_IF: write_if(writer, stmt); break;
  case IR_FOR:
  case IR_LOOP: write_loop(writer, stmt); break;
  case IR_BREAK: put_jump(writer, GUARD_NONE, label(writer->loop->exit)); break;
  case IR_CONTINUE: put_jump(writer, GUARD_NONE, label(writer->loop->latch)); break;
  default: write_probe(writer, stmt); break;
  }
}

static void write_block(AsideWriter *writer, const IrBlock *block) {
  IR_EACH (stmt, *block) write_statement(writer, stmt);
}

static void forget_expr(void *context, const IrExpr *expr) {
  if (expr->kind == EXPR_TEMP) ((AsideWriter *)context)->temps[expr->temp->id] = 0;
}

// Copies of one function have the same temps, and an aside has those of the code around its probe.
static void forget_temps(void *context, IrStmt *stmt) {
  if (stmt->temp) ((AsideWriter *)context)->temps[stmt->temp->id] = 0;
  ir_visit_exprs(stmt, forget_expr, context);
}

static void write_function(AsideWriter *writer, const IrFunction *function) {
  Text *out = writer->emitter->out;
  AsideFrame *frame = &writer->frames[function->id];
  frame->params = frame->is_called ? take_words(writer, 2 * (uint32_t)function->params.count) : ASIDE_VALUES;
  frame->result = take_words(writer, 2);
  frame->link = take_words(writer, 1);
  ir_visit_block(&function->body, forget_temps, writer);
  for (size_t k = 0; k < function->params.count; k++)
    writer->temps[function->params.items[k]->id] = frame->params + 2 * (uint32_t)k;
  writer->frame = frame;
  text_add(out, "aside ");
  isa_print_name(out, writer->emitter->aside_names[function->id]);
  text_add(out, " {\n");
  write_block(writer, &function->body);
  write_return(writer, NULL);
  text_add(out, "}\n");
}

static void note_call(void *context, IrStmt *stmt) {
  if (stmt->kind == IR_CALL) ((AsideWriter *)context)->frames[stmt->function->id].is_called = true;
}

bool emit_asides(Emitter *emitter) {
  Backend *backend = emitter->backend;
  const IrProgram *program = backend->program;
  AsideWriter writer = {emitter, ARENA_ARRAY(backend->arena, AsideFrame, program->functions.count),
                        ARENA_ARRAY(backend->arena, uint32_t, program->objects.count),
                        ARENA_ARRAY(backend->arena, uint32_t, program->temps.count), .next = ASIDE_VALUES};
  EACH_POINTER (IrFunction, function, backend->asides) {
    ir_visit_block(&function->body, note_call, &writer);
    uint32_t values_end = ASIDE_VALUES + 2 * (uint32_t)function->params.count;
    if (writer.next < values_end) writer.next = values_end;
  }
  if (backend->asides.count)
    text_add(emitter->out, "\n// Only probes run these, and they take no cycles and no memory.\n");
  EACH_POINTER (IrFunction, function, backend->asides) {
    write_function(&writer, function);
    if (writer.next <= ASIDE_VALUES + ASIDE_WORDS && writer.code_words <= MEMORY_WORDS) continue;
    say_error(
        program->diagnostics, CODE_OVER_LIMIT, function->at,
        "too large: all that `print` and `assert` compute may take %d words of code and %d of data; remove "
        "some, or put their values in variables first",
        MEMORY_WORDS, ASIDE_WORDS);
    return false;
  }
  return true;
}
