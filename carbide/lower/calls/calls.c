// Calls: finds or makes the copy of a function that suits this use.
#include "lower/calls/calls.h"

#include "lower/attributes.h"
#include "lower/bindings.h"
#include "lower/calls/arguments.h"
#include "lower/calls/results.h"
#include "lower/emit.h"
#include "lower/expressions/builtins.h"
#include "lower/expressions/expressions.h"
#include "lower/report.h"
#include "lower/statements/statements.h"
#include "lower/values/bounds.h"
#include "lower/values/types.h"
#include "lower/values/value.h"
#include "lower/values/views.h"

// Past this many copies of a user's function, further ones take addresses and are shared.
enum { MAX_COPIES = 8, MAX_CALL_DEPTH = 1000 };

typedef struct Instance {
  LowerFrame *frame;
  Context context; // at the start of its body
  struct Instance *next;
} Instance;

static bool same_attribute(const AttributeSet *a, const AttributeSet *b, AttributeKey key) {
  return a->values[key] == b->values[key] && !((a->given ^ b->given) >> key & 1);
}

// A copy depends on only those parts of the context that its statements use.
static bool suits(const Instance *instance, const Context *wanted) {
  const LowerFrame *frame = instance->frame;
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

static size_t *copies_of(Lower *lower, const AstNode *function) {
  uintptr_t key = (uintptr_t)function;
  size_t *count = table_get(&lower->copies, &key, sizeof key);
  if (!count)
    table_put(lower->arena, &lower->copies, &key, sizeof key, count = ARENA_NEW(lower->arena, size_t));
  return count;
}

// ---- Bodies

static void move_to_site(void *site, IrStmt *stmt) {
  stmt->at = *(Location *)site;
}

static void lower_body(Lower *lower, Arguments *arguments) {
  LowerFrame *frame = arguments->callee;
  AstNode *function = frame->function;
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

static LowerFrame *find_or_lower(Lower *lower, Arguments *arguments, Location call) {
  Context caller = lower->context;
  AstNode *function = arguments->callee->function;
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

static void take_effects(Lower *lower, const LowerFrame *callee) {
  LowerFrame *frame = lower->context.frame;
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
static bool is_too_deep(Lower *lower, const LowerFrame *callee, const char *key) {
  int depth = 0;
  for (const LowerFrame *frame = callee->caller; frame;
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

static Lowered call_function(Lower *lower, AstNode *function, AstNode *call, Hint hint) {
  LowerFrame *callee = frame_new(lower, function, NULL);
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

bool is_user_call(AstNode *node, void *data) {
  (void)data;
  return node->kind == AST_CALL && node->left->declaration;
}

Lowered lower_call(Lower *lower, AstNode *node, Hint hint) {
  if (node->left->kind == AST_MEMBER) return lower_view(lower, node);
  Lowered callee = lower_expression(lower, node->left, NO_HINT);
  if (callee.kind == LOWERED_ERROR) return callee;
  if (callee.kind != LOWERED_FUNCTION)
    return lower_error(lower, node->at, "only a function can be called, and this is %s",
                       describe_value(lower, callee));
  if (!callee.function) return lower_builtin(lower, callee.name, node, hint);
  return lower->context.tentative ? ERROR_VALUE : call_function(lower, callee.function, node, hint);
}
