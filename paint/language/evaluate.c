// Evaluating expressions and statements.
#include "language/evaluate.h"

#include "language/evaluator.h"
#include "layout/transport.h"

#include <pthread.h>
#include <string.h>

enum { MAX_CALLS = 1000, FEW_ARGUMENTS = 4, STACK_BYTES = 512 << 20, STACK_MARGIN = 4 << 20 };

void check_stack(Evaluator *evaluator, const Node *node) {
  if (evaluator->stack_start - (const char *)__builtin_frame_address(0) > STACK_BYTES - STACK_MARGIN)
    paint_fail(evaluator->paint, node->at,
               "nested too deeply: the expressions in progress need more than %d MiB", STACK_BYTES >> 20);
}

static Value call_define(Evaluator *evaluator, const Node *call, const Scope *scope,
                         const Binding *function) {
  Paint *paint = evaluator->paint;
  const Node *body = function->define->children.first;
  if (call->children.count != function->define->children.count - 1) {
    Text parameters = {.arena = paint->arena};
    for (const Node *name = body->next; name; name = name->next)
      text_printf(&parameters, "%s%s", name->text, name->next ? " " : "");
    diag_error(paint->diagnostics, call->at, "bad argument: `%s` takes (%s), and this call gives it %zu",
               call->text, text_string(&parameters), call->children.count);
    diag_note(paint->diagnostics, function->define->at, "it is defined here");
    paint_abandon(paint);
  }
  Scope inner = {.locals = function->is_local ? function : NULL, .time = scope->time, .in_define = true};
  const Node *parameter = body->next;
  for (const Node *argument = call->children.first; argument;
       argument = argument->next, parameter = parameter->next)
    bind_name(evaluator, &inner, parameter, evaluate(evaluator, argument, scope));

  Frame frame = {call, paint->frame, paint->frame ? paint->frame->depth + 1 : 1};
  if (frame.depth > MAX_CALLS)
    paint_fail(paint, call->at,
               "recursion too deep: the limit is %d calls in progress; does `%s` reach a case that ends it?",
               MAX_CALLS, call->text);
  paint->frame = &frame;
  Value result = evaluate_block(evaluator, body, inner);
  paint->frame = frame.caller;
  return result;
}

const Node *chosen_branch(Evaluator *evaluator, const Node *call, Value condition) {
  const Node *first = call->children.first;
  if (!value_is_number(condition))
    paint_fail(evaluator->paint, first->at,
               "bad argument: `setif` takes (condition a b), and the condition is %s, not a number",
               value_kind_name(condition.kind));
  return value_real(condition) != 0 ? first->next : first->next->next;
}

static Value evaluate_choice(Evaluator *evaluator, const Node *call, const Scope *scope) {
  if (call->children.count != 3)
    paint_fail(evaluator->paint, call->at,
               "bad argument: `setif` takes (condition a b), and this call gives it %zu",
               call->children.count);
  Value condition = evaluate(evaluator, call->children.first, scope);
  if (condition.kind == VALUE_PENDING) return pending_choice(evaluator, call, scope, condition);
  return evaluate(evaluator, chosen_branch(evaluator, call, condition), scope);
}

static void evaluate_each(Evaluator *evaluator, const Node *parent, const Scope *scope, Value *values) {
  for (const Node *child = parent->children.first; child; child = child->next)
    *values++ = evaluate(evaluator, child, scope);
}

static Value evaluate_call(Evaluator *evaluator, const Node *call, const Scope *scope) {
  const Binding *function = find_function(evaluator, scope, call);
  if (function) return call_define(evaluator, call, scope, function);
  const Builtin *builtin = table_find(&evaluator->builtins, call->text);
  if (!builtin) report_undeclared(evaluator, scope, call);
  if (!builtin->run) return evaluate_choice(evaluator, call, scope);

  size_t count = call->children.count;
  Value few[FEW_ARGUMENTS],
      *arguments = count > FEW_ARGUMENTS ? ARENA_ARRAY(evaluator->paint->arena, Value, count) : few;
  evaluate_each(evaluator, call, scope, arguments);
  return call_builtin(evaluator, builtin, call, arguments, count);
}

static Value evaluate_chain(Evaluator *evaluator, const Node *chain, const Scope *scope) {
  Value result = evaluate(evaluator, chain->children.first, scope);
  for (const Node *link = chain->children.first->next; link; link = link->next)
    result =
        operate(evaluator, link, link->operation, result, evaluate(evaluator, link->children.first, scope));
  return result;
}

static Value evaluate_list(Evaluator *evaluator, const Node *node, const Scope *scope) {
  List *list = list_new(evaluator->paint, node, node->children.count);
  evaluate_each(evaluator, node, scope, list->items);
  return (Value){.kind = VALUE_LIST, .list = list};
}

static Value evaluate_map(Evaluator *evaluator, const Node *node, const Scope *scope) {
  Map *map = map_new(evaluator->paint, node, node->children.count);
  Entry *entry = map->entries;
  for (const Node *child = node->children.first; child; child = child->next)
    *entry++ = (Entry){child->text, evaluate(evaluator, child->children.first, scope)};
  return (Value){.kind = VALUE_MAP, .map = map};
}

Value evaluate(Evaluator *evaluator, const Node *node, const Scope *scope) {
  paint_charge(evaluator->paint, node, 1);
  check_stack(evaluator, node);
  switch (node->kind) {
  case NODE_INTEGER: return value_integer(node->integer);
  case NODE_FLOAT: return (Value){.kind = VALUE_FLOAT, .real = node->real};
  case NODE_STRING: return (Value){.kind = VALUE_STRING, .string = node->text};
  case NODE_ROUTE: return (Value){.kind = VALUE_ROUTE, .route = node->route};
  case NODE_NAME: return variable_value(evaluator, scope, node);
  case NODE_PLACEHOLDER: return pending_placeholder(evaluator, node);
  case NODE_LIST: return evaluate_list(evaluator, node, scope);
  case NODE_MAP: return evaluate_map(evaluator, node, scope);
  case NODE_CALL: return evaluate_call(evaluator, node, scope);
  case NODE_NEGATE: return negate(evaluator, node, evaluate(evaluator, node->children.first, scope));
  case NODE_CHAIN: return evaluate_chain(evaluator, node, scope);
  default: return (Value){0}; // the grammar puts the other kinds only where their parents handle them
  }
}

// `paint(r c [L>R])` alone changes nothing, and is nearly always meant as `r : paint(c [L>R])`.
static void warn_if_discarded(Evaluator *evaluator, const Node *statement, Value value) {
  if (statement->kind != NODE_CALL || value.kind != VALUE_REGION) return;
  const Node *later = statement->next;
  while (later && (later->kind == NODE_LET || later->kind == NODE_DEFINE)) later = later->next;
  const Node *first = statement->children.first;
  if (!later || later->kind == NODE_INCLUDE || !first || first->kind != NODE_NAME) return;
  static const char *const changers[] = {"paint", "code", "name", "colorpair", "place", "terminal"};
  for (size_t i = 0; i < COUNT_OF(changers); i++)
    if (string_equal(statement->text, changers[i]) &&
        paint_first_mention(evaluator->paint, statement->at, "unused"))
      diag_warning(evaluator->paint->diagnostics, statement->at,
                   "result is unused: `%s` leaves `%s` as it was; write `%s : %s(...)` to change it",
                   statement->text, first->text, first->text, statement->text);
}

static Value evaluate_statement(Evaluator *evaluator, const Node *statement, Scope *scope) {
  if (statement->kind == NODE_INCLUDE) {
    if (scope->in_define)
      paint_fail(evaluator->paint, statement->at,
                 "syntax error: `include` belongs at the top level, not in a `define`");
    return evaluate_include(evaluator, statement);
  }
  Value value = {0};
  if (statement->kind == NODE_LET || statement->kind == NODE_UPDATE) {
    value = evaluate(evaluator, statement->children.first, scope);
  } else if (statement->kind != NODE_DEFINE) {
    value = evaluate(evaluator, statement, scope);
    warn_if_discarded(evaluator, statement, value);
    return value;
  }
  bind_name(evaluator, scope, statement, value);
  return statement->kind == NODE_UPDATE ? value : (Value){0};
}

Value evaluate_block(Evaluator *evaluator, const Node *block, Scope scope) {
  Value result = {0};
  for (const Node *statement = block->children.first; statement; statement = statement->next) {
    if (!scope.in_define) scope.time = evaluator->time;
    Value value = evaluate_statement(evaluator, statement, &scope);
    if (value.kind == VALUE_NOTHING) continue;
    result = value;
    if (!scope.in_define) evaluator->result = statement;
  }
  return result;
}

static void check_filled(Paint *paint, const Map *map) {
  for (size_t i = 0; i < map->count; i++) {
    if (map->entries[i].value.kind != VALUE_PENDING) continue;
    const Node *placeholder = pending_cause(map->entries[i].value);
    paint_fail(paint, placeholder->at, "`%s` is not bound: no `rep` or `arrayplace` filled `@%s`",
               map->entries[i].key, placeholder->text);
  }
}

static const Tile *check_tile_filled(Paint *paint, const Tile *tile, const void *context) {
  (void)context;
  if (tile->code) {
    check_filled(paint, tile->code->bindings);
    check_filled(paint, tile->code->attributes);
  }
  return tile;
}

static Region evaluate_program(Evaluator *evaluator) {
  Paint *paint = evaluator->paint;
  register_builtins(evaluator);
  bind_settings(evaluator);
  Value value = evaluate_file(evaluator, paint->source);
  if (!evaluator->result)
    paint_fail(paint, (Location){.source = paint->source},
               "no layout: the file must end with an expression that is a region");
  if (value.kind != VALUE_REGION || !value.region->rows)
    paint_fail(paint, evaluator->result->at,
               "no layout: the last expression must be a region with tiles, and this is %s",
               value.kind == VALUE_REGION ? "empty" : value_kind_name(value.kind));

  // The program has ended within its limit; finishing the layout has a budget of its own.
  paint->steps = 0;
  paint->call = evaluator->result;
  Region layout = region_map(paint, *value.region, check_tile_filled, NULL);
  return route_transports(paint, region_move(paint, layout, (Point){-layout.corner.x, -layout.corner.y}));
}

typedef struct Evaluation {
  Paint *paint;
  Region *layout;
  bool succeeded;
} Evaluation;

static void *evaluate_within_boundary(void *argument) {
  Evaluation *evaluation = argument;
  Evaluator evaluator = {.paint = evaluation->paint, .stack_start = __builtin_frame_address(0)};
  jmp_buf boundary;
  evaluation->paint->boundary = &boundary;
  if (!setjmp(boundary)) {
    *evaluation->layout = evaluate_program(&evaluator);
    evaluation->succeeded = true;
  }
  evaluation->paint->boundary = NULL;
  return NULL;
}

// 1000 calls in progress, each deep in brackets, need more stack than a process starts with. Only a thread
// can ask for more, and it pays only for the pages that it touches.
bool paint_evaluate(Paint *paint, Region *layout) {
  Evaluation evaluation = {paint, layout, false};
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, STACK_BYTES);
  pthread_t thread;
  int error = pthread_create(&thread, &attributes, evaluate_within_boundary, &evaluation);
  pthread_attr_destroy(&attributes);
  if (error)
    diag_error(paint->diagnostics, (Location){0}, "out of host memory: no room for a stack of %d bytes (%s)",
               STACK_BYTES, strerror(error));
  else
    pthread_join(thread, NULL);
  return evaluation.succeeded;
}
