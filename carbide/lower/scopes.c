// Describes each name for a debugger as it is declared, and marks where each statement starts. The library is
// no part of the user's source, so its functions get frames, and no names or marks.
#include "lower/scopes.h"

#include "ir/cues.h"
#include "isa/element.h"
#include "lower/bindings.h"
#include "lower/values/constants.h"
#include "lower/values/places.h"

// ---- Types

static uint32_t describe_type(Lower *lower, const Type *type, int depth);

static SourceType describe_record(Lower *lower, const Type *type, int depth) {
  SourceType record = {type->is_union ? SOURCE_UNION : SOURCE_STRUCT, type->name, .words = type->words};
  VEC_EACH (member, type->members)
    VEC_PUSH(lower->arena, record.members,
             (SourceMember){member->name, describe_type(lower, member->type, depth + 1), member->offset});
  return record;
}

// A descriptor, and what is nested too deeply, are plain words.
static SourceType describe_anew(Lower *lower, const Type *type, int depth) {
  if (type->kind == KIND_SCALAR)
    return (SourceType){SOURCE_NUMBER, type_text(lower->arena, type), type->words, .scalar = type->scalar};
  if (type->kind == KIND_DESCRIPTOR || depth >= DEEPEST_TYPE / 2)
    return (SourceType){SOURCE_ARRAY,
                        "",
                        type->words,
                        .element = describe_type(lower, type_scalar(TYPE_U16), 0),
                        .count = (uint16_t)type->words,
                        .stride = 1};
  if (type->kind == KIND_RECORD) return describe_record(lower, type, depth);
  return (SourceType){SOURCE_ARRAY,
                      type->name ? type->name : "",
                      type->words,
                      .element = describe_type(lower, type->element, depth + 1),
                      .count = type->length || type->count < 0 ? 0 : (uint16_t)type->count,
                      .stride = type->stride};
}

// Arrays that look the same are one type, and a struct is one for each depth at which it stands.
static uint32_t describe_type(Lower *lower, const Type *type, int depth) {
  IrProgram *program = lower->program;
  SourceType described = {0};
  const char *key = arena_printf(lower->arena, "%p %d", (const void *)type, depth);
  if (type->kind != KIND_RECORD) {
    described = describe_anew(lower, type, depth);
    key = arena_printf(lower->arena, "%s %u %u %u %d", described.name, described.words, described.element,
                       described.count, described.stride);
  }
  uint32_t *number = table_find(&lower->described_types, key);
  if (number) return *number;
  VEC_PUSH(lower->arena, program->types,
           type->kind == KIND_RECORD ? describe_anew(lower, type, depth) : described);
  table_set(lower->arena, &lower->described_types, key, number = ARENA_NEW(lower->arena, uint32_t));
  return *number = (uint32_t)program->types.count - 1;
}

// ---- Names

// A literal has no type of its own yet, and an integer may be too large for the one that it has.
static IrExpr *constant_value(Lower *lower, Lowered *constant) {
  ScalarType type = constant->type->scalar;
  if (type_is_float(type))
    return ir_const(lower->program, type, element_from_double(type, constant->real, ROUND_NEAREST));
  if (constant->is_literal && constant->integer != (int16_t)constant->integer)
    constant->type = type_scalar(type = constant->integer > INT32_MAX ? TYPE_U32 : TYPE_I32);
  return ir_const(lower->program, type, constant->integer);
}

static bool has_inner_length(const Type *type) {
  return type->kind == KIND_ARRAY && (type->element->length || has_inner_length(type->element));
}

static const IrScope *with_name(Lower *lower, const IrScope *outer, const AstNode *declaration,
                                const LowerBinding *binding) {
  Lowered value = binding ? binding->value : ERROR_VALUE;
  if (value.kind < LOWERED_CONSTANT || value.kind > LOWERED_PLACE || value.kind == LOWERED_RECEIVE)
    return outer;
  IrScope scope = {ENTRY_VALUE, declaration->name, outer, .value = value.expr, .declaration = declaration};
  if (value.kind == LOWERED_CONSTANT) scope.value = constant_value(lower, &value);
  if (value.kind == LOWERED_PLACE) {
    scope.kind = ENTRY_OBJECT;
    scope.object = binding->base ? NULL : value.object;
    if (binding->base) scope.value = load(lower, *binding->base);
    if (has_inner_length(value.type)) scope.value = NULL;
    scope.has_length = value.type->length != NULL;
  }
  if (scope.has_length)
    scope.outer = ir_new_scope(lower->program, (IrScope){ENTRY_VALUE, "", outer,
                                                         describe_type(lower, type_scalar(TYPE_I16), 0),
                                                         .value = value.type->length});
  scope.type = describe_type(lower, value.type, 0);
  return ir_new_scope(lower->program, scope);
}

void scope_add(Lower *lower, const AstNode *declaration) {
  if (!unit_in_library(lower->unit, declaration->at))
    lower->context.scope =
        with_name(lower, lower->context.scope, declaration, binding_if_made(lower, declaration));
}

void scope_add_locals(Lower *lower, const AstNode *statement) {
  if (statement->kind != AST_DECLARATION && statement->kind != AST_LET) return;
  VEC_EACH (item, statement->items)
    if (!(*item)->is_global && (*item)->kind != AST_RANGE) scope_add(lower, *item);
}

// A plain variable's symbol says all that there is to say of it.
void scope_add_global(Lower *lower, const AstNode *declaration) {
  const LowerBinding *binding = binding_if_made(lower, declaration);
  bool is_plain = declaration->kind != AST_VIEW && binding->value.kind == LOWERED_PLACE && !binding->base &&
                  binding->value.object && binding->value.object->storage == STORAGE_EXPORTED &&
                  is_scalar(type_innermost(binding->value.type));
  if (!is_plain && !unit_in_library(lower->unit, declaration->at))
    lower->program->globals = with_name(lower, lower->program->globals, declaration, binding);
}

// ---- Frames

void scope_open_frame(Lower *lower, const char *name) {
  lower->context.frame->ir->scope = lower->context.scope =
      ir_new_scope(lower->program, (IrScope){ENTRY_FRAME, .name = name});
}

void scope_open_arm(Lower *lower) {
  lower->context.scope =
      ir_new_scope(lower->program, (IrScope){ENTRY_ARM, "", .outer = lower->context.scope});
}

IrScope *scope_open_handler(Lower *lower, const char *name, const Context *outside, bool goes_on) {
  const IrScope *frame = ir_new_scope(
      lower->program, (IrScope){ENTRY_FRAME, name, goes_on ? outside->scope : NULL, .at = outside->at});
  IrScope *gap = ir_new_scope(lower->program, (IrScope){ENTRY_GAP, .outer = frame});
  lower->context.frame->ir->scope = lower->context.scope = gap;
  return gap;
}

// A name that the handler does not use is out of its reach, unless it is a constant, or `debug` has given it
// a place of its own.
static const IrScope *with_outer_names(Lower *lower, const IrScope *frame, const IrScope *around) {
  if (!around || around->kind == ENTRY_FRAME) return frame;
  const IrScope *scope = with_outer_names(lower, frame, around->outer);
  if (!around->declaration) return scope;
  const LowerBinding *captured = binding_if_made(lower, around->declaration);
  if (captured) return with_name(lower, scope, around->declaration, captured);
  bool is_constant = around->kind == ENTRY_VALUE && around->value && around->value->kind == EXPR_CONST;
  IrScope copy = *around;
  copy.outer = scope;
  copy.has_length = false;
  if (!is_constant && (!lower->program->keeps_all || around->has_length)) copy.value = NULL;
  return ir_new_scope(lower->program, copy);
}

void scope_close_handler(Lower *lower, IrScope *gap, const Context *outside) {
  gap->outer = with_outer_names(lower, gap->outer, outside->scope);
}

// ---- Marks

// A debugger stops once on a line, or once for each turn of a loop that is all on it.
PendingMark mark_begin(Lower *lower, Location at, bool is_loop) {
  LowerFrame *frame = lower->context.frame;
  PendingMark pending = {lower->context.block, .position = lower->context.block->count};
  if (unit_in_library(lower->unit, at)) return pending;
  IrMark mark = {.scope = lower->context.scope};
  if (!ir_same_line(at, frame->last_stop))
    mark.stop = STOP_AT_STATEMENT;
  else if (frame->starts_turn && !is_loop)
    mark.stop = STOP_AT_TURN;
  pending.stop_before = frame->last_stop;
  pending.started_turn = frame->starts_turn;
  frame->last_stop = at;
  frame->starts_turn = false;
  pending.cues = ir_mark(lower->program, mark, at);
  return pending;
}

// A statement that gives no code leaves the stop to the next on its line.
void mark_end(Lower *lower, PendingMark mark) {
  ir_hand_cues(lower->program, mark.cues, mark.block, mark.position);
  if (!mark.cues.count || mark.block->count > mark.position) return;
  lower->context.frame->last_stop = mark.stop_before;
  lower->context.frame->starts_turn = mark.started_turn;
}

void mark_next_as_turn(Lower *lower) {
  lower->context.frame->starts_turn = true;
}
