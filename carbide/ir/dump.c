// Prints the IR, for `dump=`.
#include "ir/visit.h"
#include "isa/text.h"

static const char *const statement_names[] = {
    [IR_SET] = "set",           [IR_STORE] = "store",       [IR_WRITE] = "write",
    [IR_CALL] = "call",         [IR_RETURN] = "return",     [IR_IF] = "if",
    [IR_FOR] = "for",           [IR_LOOP] = "loop",         [IR_BREAK] = "break",
    [IR_CONTINUE] = "continue", [IR_PARALLEL] = "parallel", [IR_SPAWN] = "spawn",
    [IR_DISPATCH] = "dispatch", [IR_FLUSH] = "flush",       [IR_FLIP] = "flip",
    [IR_REWIND] = "rewind",     [IR_SNAP] = "snap",         [IR_RESUME] = "resume",
    [IR_PRINT] = "print",       [IR_ASSERT] = "assert",     [IR_VECTOR] = "vector",
    [IR_ASIDE] = "aside",       [IR_SLEEP] = "sleep",       [IR_BULK] = "bulk",
};

static const char *const threading_names[] = {
    [UNTHREADED] = "", [THREADED] = " threaded", [THREADED_FOR_BACKGROUND] = " threaded for the background"};

static void dump_expr(Text *out, const IrExpr *expr);

static void dump_temp(Text *out, const IrTemp *temp) {
  text_printf(out, "%s%%%u", temp->name ? temp->name : "", temp->id);
}

static void dump_place(Text *out, IrPlace place) {
  text_printf(out, "%s[", place.object ? place.object->name : "");
  dump_expr(out, place.offset);
  text_add(out, "]");
}

static void dump_expr(Text *out, const IrExpr *expr) {
  switch (expr->kind) {
  case EXPR_CONST:
    if (type_is_float(expr->type))
      text_printf(out, "0x%x:%s", expr->bits, type_name(expr->type));
    else
      text_printf(out, "%lld", (long long)ir_const_value(expr));
    break;
  case EXPR_TEMP: dump_temp(out, expr->temp); break;
  case EXPR_LOAD:
    dump_place(out, expr->place);
    text_printf(out, ":%s", type_name(expr->type));
    break;
  case EXPR_ADDRESS: text_printf(out, "&%s", expr->place.object->name); break;
  case EXPR_READ: text_printf(out, "<%s>:%s", expr->channel->name, type_name(expr->type)); break;
  case EXPR_OP:
    text_add(out, expr->op == IR_AND_THEN  ? "and_then"
                  : expr->op == IR_OR_ELSE ? "or_else"
                                           : isa_ops[ir_opcode(expr)].mnemonic);
    for (int k = 0; k < expr->arg_count; k++) {
      text_add(out, k ? ", " : "(");
      dump_expr(out, expr->args[k]);
    }
    text_add(out, ")");
    break;
  }
}

static void dump_after(Text *out, const char *before, const IrExpr *expr) {
  if (!expr) return;
  text_add(out, before);
  dump_expr(out, expr);
}

static void dump_walk(Text *out, const IrWalk *walk) {
  dump_place(out, walk->start);
  for (int k = walk->loop_count; k-- > 0;) {
    dump_after(out, "{", walk->loops[k].count);
    text_printf(out, " by %d}", walk->loops[k].stride);
  }
}

static void dump_vector(Text *out, const IrVector *vector) {
  static const char *const before[SLOT_COUNT] = {" ", " = ", ", ", ", "};
  text_printf(out, " %s", isa_ops[vector->opcode].mnemonic);
  for (int slot = 0; slot < SLOT_COUNT; slot++) {
    const IrOperand *operand = &vector->operands[slot];
    if (operand->kind != IR_NO_OPERAND) text_add(out, before[slot]);
    if (operand->kind == IR_SCALAR) dump_expr(out, operand->scalar);
    if (operand->kind == IR_WALK) dump_walk(out, &operand->walk);
    if (operand->kind == IR_CHANNEL) text_printf(out, "<%s>", operand->channel->name);
  }
  dump_after(out, " count ", vector->count);
  if (vector->blends) text_add(out, " blends");
  if (vector->endless) text_add(out, " endless");
}

void ir_dump_statement(const IrStmt *stmt, Text *out) {
  text_add(out, statement_names[stmt->kind]);
  if (stmt->temp || stmt->place.offset || stmt->walk) text_add(out, " ");
  if (stmt->temp) dump_temp(out, stmt->temp);
  if (stmt->place.offset) dump_place(out, stmt->place);
  if (stmt->walk) dump_walk(out, stmt->walk);
  if (stmt->channel) text_printf(out, " <%s>", stmt->channel->name);
  if (stmt->function) text_printf(out, " %s.%u", stmt->function->name, stmt->function->id);
  if (stmt->text) text_printf(out, " \"%s\"", stmt->text);
  dump_after(out, stmt->kind <= IR_WRITE || stmt->kind == IR_FOR ? " = " : " ", stmt->value);
  dump_after(out, " until ", stmt->limit);
  VEC_EACH (argument, stmt->args) dump_after(out, ", ", *argument);
  if (stmt->vector) dump_vector(out, stmt->vector);
  if (stmt->dispatch) {
    VEC_EACH (handler, stmt->dispatch->handlers)
      text_printf(out, ", task %d %s.%u", handler->task, handler->function->name, handler->function->id);
  }
  if (stmt->packing != PACK_PAIRS) text_printf(out, " %s", packing_names[stmt->packing]);
  text_printf(out, "%s%s  // line %d\n", threading_names[stmt->threaded], stmt->forever ? " forever" : "",
              location_line(stmt->at));
}

static void dump_block(Text *out, const IrBlock *block, int indent) {
  IR_EACH (stmt, *block) {
    text_printf(out, "%*s", indent, "");
    ir_dump_statement(stmt, out);
    for (size_t k = 0; ir_nested_block(stmt, k); k++) {
      if (k && ir_nested_block(stmt, k)->count)
        text_printf(out, "%*s%s\n", indent, "", k == 1 ? "else" : "arm");
      dump_block(out, ir_nested_block(stmt, k), indent + 2);
    }
  }
}

void ir_dump(const IrProgram *program, Text *out) {
  VEC_EACH (object, program->objects)
    text_printf(out, "object %s: %s, %u words%s%s\n", (*object)->name, type_name((*object)->type),
                (*object)->words, (*object)->is_awaited ? ", awaited" : "",
                (*object)->writer ? ", written by a thread" : "");
  IrFunctionList functions = ir_live_functions(program);
  VEC_EACH (function, functions) {
    text_printf(out, "\nfunction %s.%u", (*function)->name, (*function)->id);
    VEC_EACH (param, (*function)->params) {
      text_add(out, " ");
      dump_temp(out, *param);
    }
    text_add(out, "\n");
    dump_block(out, &(*function)->body, 2);
  }
}
