// The context of lowering: its messages, where statements go, and what each declaration stands for.
#include "lower/parts.h"

enum { MAX_STEPS = 2000000, MAX_DEPTH = 50000, MAX_CALLS_SHOWN = 16 };

static void report(Lower *lower, Severity severity, Location at, const char *format, va_list arguments) {
  if (lower->context.tentative || lower->stopped ||
      !unit_report(lower->unit, severity, at, format, arguments))
    return;
  int shown = 0;
  for (const Frame *frame = lower->context.frame; frame;
       frame = frame->outer ? frame->outer : frame->caller) {
    if (frame->caller && (shown++ < MAX_CALLS_SHOWN || !frame->caller->caller))
      diag_note(lower->unit->diagnostics, frame->call, "in this call of '%s'", frame->function->name);
  }
}

Value lower_error(Lower *lower, Location at, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  report(lower, SEVERITY_ERROR, at, format, arguments);
  va_end(arguments);
  return ERROR_VALUE;
}

void lower_warning(Lower *lower, Location at, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  report(lower, SEVERITY_WARNING, at, format, arguments);
  va_end(arguments);
}

Location user_location(const Lower *lower, Location at) {
  return lower->context.site.source ? lower->context.site : at;
}

bool descend(Lower *lower, Location at) {
  if (lower->stopped || diag_gave_up(lower->unit->diagnostics)) return false;
  if (++lower->steps <= MAX_STEPS && lower->depth < MAX_DEPTH) {
    lower->depth++;
    return true;
  }
  if (lower->steps > MAX_STEPS)
    unit_error(lower->unit, at,
               "too many steps: with its functions specialized, the kernel has more than %d parts",
               MAX_STEPS);
  else
    unit_error(lower->unit, at, "nested too deeply: more than %d levels of calls, statements and operators",
               MAX_DEPTH);
  lower->stopped = true;
  return false;
}

void ascend(Lower *lower) {
  lower->depth--;
}

// ---- Statements

IrStmt *emit(Lower *lower, IrStmtKind kind) {
  const Context *context = &lower->context;
  IrStmt *stmt = ir_add(lower->program, context->block, kind, context->at);
  stmt->threaded = context->in_thread || context->attributes.values[ATTRIBUTE_UTHREAD];
  stmt->forever = context->forever;
  stmt->scalar = !context->attributes.values[ATTRIBUTE_VECTORIZE];
  return stmt;
}

void emit_block(Lower *lower, const IrBlock *block) {
  VEC_EACH (stmt, *block) VEC_PUSH(lower->arena, *lower->context.block, *stmt);
}

IrExpr *emit_set(Lower *lower, IrTemp *temp, IrExpr *value) {
  IrStmt *stmt = emit(lower, IR_SET);
  stmt->temp = temp ? temp : ir_new_temp(lower->program, value->type, NULL);
  stmt->value = value;
  return ir_temp(lower->program, stmt->temp);
}

IrBlock *emit_into(Lower *lower, IrBlock *block) {
  IrBlock *before = lower->context.block;
  lower->context.block = block;
  return before;
}

// ---- Bindings

Frame *frame_new(Lower *lower, Node *function, IrFunction *ir) {
  Frame *frame = ARENA_NEW(lower->arena, Frame);
  frame->function = function;
  frame->ir = ir;
  return frame;
}

static Binding *look_up(const Table *table, const Node *declaration) {
  uintptr_t key = (uintptr_t)declaration;
  return table_get(table, &key, sizeof key);
}

static void enter(Lower *lower, Table *table, const Node *declaration, Binding *binding) {
  uintptr_t key = (uintptr_t)declaration;
  table_put(lower->arena, table, &key, sizeof key, binding);
}

// Whoever declares a range, each frame has its own loops over it.
static bool is_shared(const Node *declaration) {
  return declaration->is_global && declaration->kind != NODE_RANGE;
}

void frame_set(Lower *lower, Frame *frame, const Node *declaration, Binding *binding) {
  enter(lower, is_shared(declaration) ? &lower->globals : &frame->bindings, declaration, binding);
}

Binding *bind_value(Lower *lower, Node *declaration, Value value) {
  Binding *binding = ARENA_NEW(lower->arena, Binding);
  binding->value = value;
  if (value.kind != VALUE_FUNCTION) binding->value.name = declaration->name;
  frame_set(lower, lower->context.frame, declaration, binding);
  return binding;
}

Binding *binding_if_made(Lower *lower, const Node *declaration) {
  return look_up(is_shared(declaration) ? &lower->globals : &lower->context.frame->bindings, declaration);
}

// A handler shares no temp with the code around it, so an index or an offset reaches it through memory.
static IrExpr *capture_expr(Lower *lower, IrExpr *expr, void *data) {
  const Frame *frame = data;
  IrPlace cell = ir_new_cell(lower->program, "captured", expr->type, lower->context.at);
  ir_add_store(lower->program, frame->outer_block, cell, expr, lower->context.at);
  return ir_load(lower->program, expr->type, cell);
}

static Binding *frame_binding(Lower *lower, Frame *frame, Node *declaration) {
  Binding *binding = look_up(&frame->bindings, declaration);
  const Binding *outer = !binding && frame->outer ? frame_binding(lower, frame->outer, declaration) : NULL;
  if (!outer) return binding;
  binding = arena_copy(lower->arena, outer, sizeof *outer);
  binding->value = map_value(lower, outer->value, capture_expr, frame);
  if (binding->value.object) binding->value.object->owner = NULL;
  if (binding->base && binding->base->object) binding->base->object->owner = NULL;
  enter(lower, &frame->bindings, declaration, binding);
  return binding;
}

// A function may use a global that is declared below its caller.
static Binding *bind_early(Lower *lower, Node *declaration) {
  Context outside = lower->context;
  IrBlock startup = {0};
  lower->context = lower->top;
  lower->context.block = &startup;
  lower->context.at = declaration->at;
  declare(lower, declaration);
  lower->context = outside;
  Binding *binding = look_up(&lower->globals, declaration);
  binding->startup = startup;
  return binding;
}

Binding *binding_of(Lower *lower, Node *declaration) {
  if (!is_shared(declaration)) return frame_binding(lower, lower->context.frame, declaration);
  Binding *binding = look_up(&lower->globals, declaration);
  return binding ? binding : bind_early(lower, declaration);
}

// ---- Attributes

void apply_attribute(Lower *lower, Node *attribute, bool is_default) {
  int64_t key = attribute->integer, value;
  if (key >= ATTRIBUTE_COUNT || !constant_integer(lower, attribute->left, "an attribute's value", &value))
    return;
  if (key == ATTRIBUTE_DOT_ID && (value < 0 || value >= (int64_t)COUNT_OF(lower->accumulators))) {
    lower_error(lower, attribute->at, "no such accumulator: 'dot.id' is 0 to 3");
    return;
  }
  Attributes *attributes = &lower->context.attributes;
  if (is_default && attributes->given >> key & 1) return;
  attributes->values[key] = key == ATTRIBUTE_DOT_ID ? (int)value : value != 0;
  if (!is_default) attributes->given |= 1U << key;
}
