// `print` and `assert` are *probes*: they issue no instruction, and the simulator evaluates them from a table
// in the image. A simple one is a single IR_PRINT or IR_ASSERT. One that needs statements, as a call or an
// array does, is lowered as usual, and then moved to an aside (ir/aside.h).
//
// A line may be printed in *pieces*, each an IR_PRINT that says whether more follows. So an array is a loop
// that prints one element on each turn.
#include "lower/expressions/probes.h"

#include "ir/aside.h"
#include "lower/effects.h"
#include "lower/emit.h"
#include "lower/expressions/expressions.h"
#include "lower/report.h"
#include "lower/values/places.h"
#include "lower/values/types.h"
#include "lower/values/value.h"

#include <string.h>

static const char PLAIN_HOLE[] = "{}", HEX_HOLE[] = "{:x}";

// A probe while it is being lowered.
typedef struct OpenProbe {
  IrBlock code, *outer;
  uint32_t first_own;
  Location at;
} OpenProbe;

static void open_probe(Lower *lower, OpenProbe *probe, Location at) {
  *probe = (OpenProbe){.first_own = (uint32_t)lower->program->objects.count, .at = at};
  probe->outer = emit_into(lower, &probe->code);
}

static Lowered close_probe(Lower *lower, OpenProbe *probe, bool has_failed) {
  emit_into(lower, probe->outer);
  if (has_failed) return ERROR_VALUE;
  if (refuse_effects(lower, &probe->code, probe->first_own, probe->at, "'print' and 'assert' run no code"))
    return ERROR_VALUE;
  if (probe->code.count > 1 || (probe->code.count && !ir_is_probe(probe->code.items[0])))
    ir_add_aside(lower->program, probe->outer, &probe->code, probe->first_own, lower->context.at);
  else
    emit_block(lower, &probe->code);
  return (Lowered){.kind = LOWERED_NOTHING, .at = probe->at};
}

// ---- Lines

// The part of a line that has yet to be emitted.
typedef struct Line {
  Lower *lower;
  Text text;
  IrStmt piece;
} Line;

static void end_piece(Line *line, bool has_more) {
  if (has_more && !line->text.length) return;
  IrStmt *stmt = emit(line->lower, IR_PRINT);
  stmt->text = text_string(&line->text);
  stmt->args = line->piece.args;
  stmt->is_hex = line->piece.is_hex;
  stmt->has_more = has_more;
  *line = (Line){line->lower, .text.arena = line->text.arena};
}

static void add_number(Line *line, Lowered value, bool is_hex) {
  Lower *lower = line->lower;
  // A constant is shown as it was computed, however wide.
  if (value.kind == LOWERED_CONSTANT && value.type->scalar == TYPE_I16 &&
      value.integer != (int16_t)value.integer)
    value.type = type_scalar(TYPE_I32);
  if (line->piece.args.count && line->piece.is_hex != is_hex) end_piece(line, true);
  line->piece.is_hex = is_hex;
  text_add(&line->text, PLAIN_HOLE);
  VEC_PUSH(lower->arena, line->piece.args,
           ir_retype(lower->program, convert(lower, value, value.type), value.type->scalar));
}

static void add_value(Line *line, Lowered value, bool is_hex);

static void add_array(Line *line, Lowered array, bool is_hex) {
  Lower *lower = line->lower;
  text_add(&line->text, "[");
  end_piece(line, true);
  IrStmt *loop = emit(lower, IR_FOR);
  loop->temp = ir_new_temp(lower->program, TYPE_I16, NULL);
  loop->value = word_constant(lower, 0);
  loop->limit = array_length(lower, array.type);
  IrBlock *outer = emit_into(lower, &loop->body);
  IrStmt *is_later = emit(lower, IR_IF);
  is_later->value = ir_temp(lower->program, loop->temp);
  emit_into(lower, &is_later->body);
  text_add(&line->text, ", ");
  end_piece(line, true);
  emit_into(lower, &loop->body);
  add_value(line, element_at(lower, array, is_later->value), is_hex);
  end_piece(line, true);
  emit_into(lower, outer);
  text_add(&line->text, "]");
}

static void add_record(Line *line, Lowered record, bool is_hex) {
  text_add(&line->text, "(");
  VEC_EACH (member, record.type->members) {
    text_printf(&line->text, "%s%s = ", member == record.type->members.items ? "" : ", ", member->name);
    add_value(line, place_at(line->lower, record, member->type, word_constant(line->lower, member->offset)),
              is_hex);
  }
  text_add(&line->text, ")");
}

static bool is_compound(Lowered value) {
  return value.kind == LOWERED_PLACE && (value.type->kind == KIND_ARRAY || value.type->kind == KIND_RECORD);
}

static void add_value(Line *line, Lowered value, bool is_hex) {
  if (is_compound(value)) {
    (value.type->kind == KIND_ARRAY ? add_array : add_record)(line, value, is_hex);
    return;
  }
  value = to_number(line->lower, value);
  if (value.kind != LOWERED_ERROR) add_number(line, value, is_hex);
}

static size_t count_holes(const char *format, const char *hole) {
  size_t count = 0;
  for (const char *at = strstr(format, hole); at; at = strstr(at + strlen(hole), hole)) count++;
  return count;
}

// Every value is computed before any is printed. NULL after an error.
static Deferred *compute_values(Lower *lower, AstNode *const *nodes, size_t count) {
  Deferred *values = ARENA_ARRAY(lower->arena, Deferred, count + 1),
           **order = ARENA_ARRAY(lower->arena, Deferred *, count);
  bool has_failed = false;
  for (size_t k = 0; k < count; k++) {
    IrBlock *outer = emit_into(lower, &values[k].before);
    Lowered value = lower_expression(lower, nodes[k], NO_HINT);
    if (!is_compound(value)) value = to_number(lower, value);
    values[k].value =
        value.kind == LOWERED_RECEIVE ? settle(lower, value, NULL, hint_of(type_scalar(TYPE_I16))) : value;
    emit_into(lower, outer);
    has_failed |= values[k].value.kind == LOWERED_ERROR;
    order[k] = &values[k];
  }
  emit_deferred(lower, order, count);
  return has_failed ? NULL : values;
}

// `items` are a format and its values. Where the `{}` alone match the values, `{:x}` is plain text. False
// after an error.
static bool emit_line(Lower *lower, const AstNode *call, AstNode *const *items, size_t count) {
  const char *format = items[0]->name;
  size_t plain = count_holes(format, PLAIN_HOLE),
         hex = plain == count - 1 ? 0 : count_holes(format, HEX_HOLE);
  if (plain + hex != count - 1) {
    lower_error_about(lower, CODE_WRONG_NUMBER_OF_ARGUMENTS, "print", call->at,
                      "wrong number of arguments: the format has %zu {}, but %zu values follow", plain + hex,
                      count - 1);
    return false;
  }
  const Deferred *value = compute_values(lower, items + 1, count - 1);
  if (!value) return false;
  Line line = {lower, .text.arena = lower->arena};
  while (*format) {
    bool is_hex = hex && string_starts_with(format, HEX_HOLE);
    if (is_hex || string_starts_with(format, PLAIN_HOLE)) {
      add_value(&line, value++->value, is_hex);
      format += strlen(is_hex ? HEX_HOLE : PLAIN_HOLE);
    } else {
      text_add_byte(&line.text, *format++);
    }
  }
  end_piece(&line, false);
  return true;
}

Lowered lower_print(Lower *lower, AstNode *call, Hint hint) {
  (void)hint;
  if (!call->items.count || call->items.items[0]->kind != AST_STRING)
    return lower_error_about(lower, CODE_WRONG_ARGUMENT, "print", call->at,
                             "wrong argument: 'print' starts with a format, as in print(\"x = {}\", x)");
  OpenProbe probe;
  open_probe(lower, &probe, call->at);
  return close_probe(lower, &probe, !emit_line(lower, call, call->items.items, call->items.count));
}

// ---- Assertions

// The first argument as the source has it, on one line.
static const char *condition_text(Lower *lower, const AstNode *call) {
  const char *source = call->at.source->text, *end = source + location_end(call->at).offset - strlen(")");
  const char *start = strchr(source + call->at.offset, '(') + 1;
  if (call->items.count > 1)
    end = memrchr(start, ',', (size_t)(source + call->items.items[1]->at.offset - start));
  Text text = {.arena = lower->arena};
  bool after_space = false;
  for (const char *c = start; c < end; c++) {
    bool is_space = *c == ' ' || *c == '\n' || *c == '\t';
    if (!is_space && after_space && text.length) text_add(&text, " ");
    if (!is_space) text_add_byte(&text, *c);
    after_space = is_space;
  }
  return text_string(&text);
}

// A message with values is printed just before the fault. False after an error.
static bool emit_assertion(Lower *lower, const AstNode *call) {
  AstNode *const *items = call->items.items;
  size_t count = call->items.count;
  Lowered condition =
      settle(lower, lower_number(lower, items[0], NO_HINT), NULL, hint_of(type_scalar(TYPE_I16)));
  if (condition.kind == LOWERED_ERROR) return false;
  IrExpr *holds = ir_retype(lower->program, truth(lower, condition), TYPE_I16);
  bool is_formatted = count > 2, is_sound = true;
  if (is_formatted) {
    holds = frozen(lower, holds);
    IrStmt *test = emit(lower, IR_IF);
    test->value = holds;
    IrBlock *outer = emit_into(lower, &test->otherwise);
    is_sound = emit_line(lower, call, items + 1, count - 1);
    emit_into(lower, outer);
  }
  if (holds->kind == EXPR_CONST && holds->bits) return is_sound;
  IrStmt *stmt = emit(lower, IR_ASSERT);
  stmt->text = condition_text(lower, call);
  if (count == 2) stmt->text = arena_printf(lower->arena, "%s: %s", stmt->text, items[1]->name);
  VEC_PUSH(lower->arena, stmt->args, holds);
  lower->context.frame->may_stop = true;
  return is_sound;
}

Lowered lower_assert(Lower *lower, AstNode *call, Hint hint) {
  (void)hint;
  if (!call->items.count)
    return lower_error_about(lower, CODE_WRONG_NUMBER_OF_ARGUMENTS, "assert", call->at,
                             "wrong number of arguments: 'assert' takes a condition, and may take a message");
  if (call->items.count > 1 && call->items.items[1]->kind != AST_STRING)
    return lower_error_about(lower, CODE_WRONG_ARGUMENT, "assert", call->items.items[1]->at,
                             "wrong argument: write assert(condition, \"message\")");
  OpenProbe probe;
  open_probe(lower, &probe, call->at);
  return close_probe(lower, &probe, !emit_assertion(lower, call));
}
