// Calls: finds or makes the copy of a function that suits this use.
#include "lower/parts.h"

// Past this many copies of a user's function, further ones take addresses and are shared.
enum { MAX_COPIES = 8, MAX_CALL_DEPTH = 1000 };

typedef struct Instance {
  Frame *frame;
  Context context; // at the start of its body
  struct Instance *next;
} Instance;

static bool same_attribute(const Attributes *a, const Attributes *b, AttributeKey key) {
  return a->values[key] == b->values[key] && !((a->given ^ b->given) >> key & 1);
}

// A copy depends on only those parts of the context that its statements use.
static bool suits(const Instance *instance, const Context *wanted) {
  const Frame *frame = instance->frame;
  const Context *made = &instance->context;
  for (int key = 0; key < ATTRIBUTE_COUNT; key++) {
    bool matters = key == ATTRIBUTE_VECTORIZE || (key == ATTRIBUTE_UTHREAD ? frame->waits : frame->sums);
    if (matters && !same_attribute(&made->attributes, &wanted->attributes, key)) return false;
  }
  bool same_site = made->site.source == wanted->site.source && made->site.offset == wanted->site.offset;
  return (!frame->waits || (made->in_thread == wanted->in_thread && made->forever == wanted->forever)) &&
         (!frame->yields || made->thread == wanted->thread) && (!frame->may_stop || same_site) &&
         (!frame->sums || made->in_sum == wanted->in_sum) && made->in_spawn == wanted->in_spawn;
}

static size_t *copies_of(Lower *lower, const Node *function) {
  uintptr_t key = (uintptr_t)function;
  size_t *count = table_get(&lower->copies, &key, sizeof key);
  if (!count)
    table_put(lower->arena, &lower->copies, &key, sizeof key, count = ARENA_NEW(lower->arena, size_t));
  return count;
}

// ---- Results

void lower_return(Lower *lower, Node *node) {
  Frame *frame = lower->context.frame;
  Value value = {.kind = VALUE_NOTHING, .at = node->at};
  if (node->left) value = lower_expression(lower, node->left, hint_of(frame->result));
  if (value.kind == VALUE_PLACE && value.type->kind == KIND_RECORD && !frame->result)
    frame->result = value.type;
  if (frame->result && !is_scalar(frame->result)) {
    unit_extension(lower->unit, node->at, "returning a struct");
    if (!frame->result_object)
      frame->result_object = new_local(lower, frame->function->name, frame->result).object;
    frame->result_object->owner = NULL;
    assign_value(lower, object_place(lower, frame->result_object, frame->result), value);
    value.kind = VALUE_NOTHING;
  } else if (value.kind != VALUE_NOTHING) {
    value = settle(lower, to_number(lower, value), NULL, hint_of(frame->result));
  }
  VEC_PUSH(lower->arena, frame->returns, (Return){emit(lower, IR_RETURN), value});
  frame->may_have_returned = true;
}

static bool has_break(const IrBlock *block) {
  IR_EACH (stmt, *block) {
    if (stmt->kind == IR_BREAK ||
        (stmt->kind == IR_IF && (has_break(&stmt->body) || has_break(&stmt->otherwise))))
      return true;
  }
  return false;
}

static bool may_fall_through(const IrBlock *block) {
  IR_EACH (stmt, *block) {
    bool is_endless = stmt->kind == IR_LOOP || (stmt->kind == IR_FOR && !stmt->limit);
    if (stmt->kind == IR_RETURN || (is_endless && !has_break(&stmt->body))) return false;
    if (stmt->kind == IR_IF && !may_fall_through(&stmt->body) && !may_fall_through(&stmt->otherwise))
      return false;
  }
  return true;
}

// Undeclared, the result's type is the common type of all that is returned.
static void finish_returns(Lower *lower, Frame *frame) {
  Value common = {0};
  VEC_EACH (each, frame->returns) {
    Value value = each->value;
    frame->has_failed |= value.kind == VALUE_ERROR;
    if (value.kind == VALUE_ERROR || value.kind == VALUE_NOTHING) continue;
    common = common.type ? (Value){.type = common_type(common, value),
                                   .is_literal = common.is_literal && value.is_literal}
                         : value;
  }
  if (!frame->result) frame->result = common.type;
  if (!frame->result || frame->has_failed) return;
  if (may_fall_through(&frame->ir->body))
    lower_warning(lower, frame->function->at,
                  "missing return: '%s' can reach its end with no value to return", frame->function->name);
  if (!is_scalar(frame->result)) {
    frame->has_failed = !frame->result_object || common.type;
    if (frame->has_failed)
      lower_error(lower, frame->function->at, "'%s' must return a %s on every path", frame->function->name,
                  frame->result->name);
    return;
  }
  frame->ir->returns = true;
  frame->ir->result = frame->result->scalar;
  VEC_EACH (each, frame->returns) each->stmt->value = convert(lower, each->value, frame->result);
}

static Value call_result(Lower *lower, const Frame *callee, IrStmt *call, Location at) {
  if (callee->has_failed) return ERROR_VALUE;
  if (!callee->result) return (Value){.kind = VALUE_NOTHING, .at = at};
  if (is_scalar(callee->result)) {
    call->temp = ir_new_temp(lower->program, callee->result->scalar, NULL);
    return scalar_value(at, callee->result, ir_temp(lower->program, call->temp));
  }
  Value copy = new_local(lower, callee->function->name, callee->result);
  assign_value(lower, copy, object_place(lower, callee->result_object, callee->result));
  copy.at = at;
  return copy;
}

// ---- Bodies

static void move_to_site(void *site, IrStmt *stmt) {
  stmt->at = *(Location *)site;
}

static void lower_body(Lower *lower, Arguments *arguments) {
  Frame *frame = arguments->callee;
  Node *function = frame->function;
  IrFunction *ir = frame->ir = ir_new_function(lower->program, function->name, function->at);
  int errors = lower->unit->diagnostics->errors;
  ir->always_inline = function->is_inline;
  VEC_EACH (param, arguments->params) VEC_PUSH(lower->arena, ir->params, *param);
  IR_EACH (stmt, arguments->prologue) {
    if (stmt->kind == IR_STORE && stmt->place.object->storage == STORAGE_LOCAL)
      stmt->place.object->owner = ir;
  }
  ir->body = arguments->prologue;
  lower->context.block = &ir->body;
  if (function->type) frame->result = resolve_type(lower, function->type);
  lower_statement(lower, function->body);
  frame->has_failed = lower->unit->diagnostics->errors > errors || lower->stopped;
  finish_returns(lower, frame);
  // A wait or a fault inside the library is reported at the user's statement.
  if (frame->may_stop && lower->context.site.source)
    ir_visit_block(&ir->body, move_to_site, &lower->context.site);
}

static Frame *find_or_lower(Lower *lower, Arguments *arguments, Location call) {
  Context caller = lower->context;
  Node *function = arguments->callee->function;
  Location site = unit_in_library(lower->unit, function->at) ? user_location(lower, call) : (Location){0};
  lower->context = (Context){.frame = arguments->callee,
                             .block = &arguments->prologue,
                             .at = function->at,
                             .site = site,
                             .attributes = caller.attributes,
                             .thread = caller.thread,
                             .in_thread = caller.in_thread,
                             .in_spawn = caller.in_spawn,
                             .in_sum = caller.in_sum,
                             .forever = caller.forever};
  VEC_EACH (attribute, function->attributes) apply_attribute(lower, *attribute, true);
  const char *key = text_string(&arguments->key);
  Instance *first = table_find(&lower->instances, key), *instance = first;
  while (instance && !suits(instance, &lower->context)) instance = instance->next;
  if (!instance) {
    instance = ARENA_NEW(lower->arena, Instance);
    *instance = (Instance){arguments->callee, lower->context, first};
    lower_body(lower, arguments);
    table_set(lower->arena, &lower->instances, key, instance);
    ++*copies_of(lower, function);
  }
  lower->context = caller;
  return instance->frame;
}

static void take_effects(Lower *lower, const Frame *callee) {
  Frame *frame = lower->context.frame;
  frame->waits |= callee->waits;
  frame->yields |= callee->yields;
  frame->sums |= callee->sums;
  frame->may_stop |= callee->may_stop;
  size_t first = frame->uses.count;
  VEC_EACH (use, callee->uses) {
    size_t k = first;
    while (k < frame->uses.count &&
           (frame->uses.items[k].socket->ir != use->socket->ir || frame->uses.items[k].sends != use->sends))
      k++;
    if (k == frame->uses.count) VEC_PUSH(lower->arena, frame->uses, *use);
  }
  VEC_EACH (overrun, callee->overruns) {
    if (!lower->context.conditional && !frame->may_have_returned) add_overrun(lower, *overrun);
  }
}

// `check` finds recursion by name. Only a function that is handed itself gets this far.
static bool is_too_deep(Lower *lower, const Frame *callee, const char *key) {
  int depth = 0;
  for (const Frame *frame = callee->caller; frame;
       frame = frame->outer ? frame->outer : frame->caller, depth++) {
    if (!string_equal(frame->key, key)) continue;
    lower_error(lower, callee->call, "recursion: '%s' calls itself, but a PE has no stack; use a loop",
                callee->function->name);
    return true;
  }
  if (depth > MAX_CALL_DEPTH) {
    lower_error(lower, callee->call, "recursion too deep: more than %d calls are in progress",
                MAX_CALL_DEPTH);
    lower->stopped = true;
  }
  return lower->stopped;
}

static Value call_function(Lower *lower, Node *function, Node *call, Hint hint) {
  Frame *callee = frame_new(lower, function, NULL);
  callee->caller = lower->context.frame;
  callee->call = call->at;
  Arguments arguments = {.callee = callee, .key = {.arena = lower->arena}};
  arguments.by_address = !function->is_inline && !unit_in_library(lower->unit, function->at) &&
                         *copies_of(lower, function) >= MAX_COPIES;
  text_printf(&arguments.key, "%p", (void *)function);
  if (!pass_arguments(lower, call, &arguments, hint)) return ERROR_VALUE;
  callee->key = text_string(&arguments.key);
  if (is_too_deep(lower, callee, callee->key)) return ERROR_VALUE;
  callee = find_or_lower(lower, &arguments, call->at);
  take_effects(lower, callee);
  IrStmt *stmt = emit(lower, IR_CALL);
  stmt->function = callee->ir;
  VEC_EACH (value, arguments.values) VEC_PUSH(lower->arena, stmt->args, *value);
  return call_result(lower, callee, stmt, call->at);
}

bool is_user_call(Node *node, void *data) {
  (void)data;
  return node->kind == NODE_CALL && node->left->declaration;
}

Value lower_call(Lower *lower, Node *node, Hint hint) {
  if (node->left->kind == NODE_MEMBER) return lower_view(lower, node);
  Value callee = lower_expression(lower, node->left, NO_HINT);
  if (callee.kind == VALUE_ERROR) return callee;
  if (callee.kind != VALUE_FUNCTION)
    return lower_error(lower, node->at, "only a function can be called, and this is %s",
                       value_text(lower, callee));
  if (!callee.function) return lower_builtin(lower, callee.name, node, hint);
  return lower->context.tentative ? ERROR_VALUE : call_function(lower, callee.function, node, hint);
}
