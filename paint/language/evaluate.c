// Evaluates a program by walking its syntax tree. Values never change: `r : paint(c [L>R])` binds the name
// `r` again, to a new region. The last value at the top level is the layout.
//
// The first error ends the evaluation, by a longjmp to the *boundary* at the end of this file; all memory is
// in the arena, so nothing leaks. Each piece of work is charged in *steps*, which bounds the time and the
// memory of any program, and the limit gives the same error on every host.
#include "language/evaluate.h"

#include "language/evaluator.h"
#include "layout/placement.h"
#include "layout/transport.h"

#include <pthread.h>
#include <string.h>

enum { MAX_CALLS = 1000, FEW_ARGUMENTS = 4, STACK_BYTES = 512 << 20, STACK_MARGIN = 4 << 20 };

void check_stack(PaintEvaluator *evaluator, const PaintNode *node) {
  if (evaluator->stack_start - (const char *)__builtin_frame_address(0) > STACK_BYTES - STACK_MARGIN)
    paint_fail(evaluator->paint, CODE_OVER_LIMIT, node->at,
               "nested too deeply: the expressions in progress need more than %d MiB", STACK_BYTES >> 20);
}

static PaintValue call_define(PaintEvaluator *evaluator, const PaintNode *call, const PaintScope *scope,
                              const NameBinding *function) {
  Paint *paint = evaluator->paint;
  const PaintNode *body = function->define->children.first;
  if (call->children.count != function->define->children.count - 1) {
    Text parameters = {.arena = paint->arena};
    for (const PaintNode *name = body->next; name; name = name->next)
      text_printf(&parameters, "%s%s", name->text, name->next ? " " : "");
    Diagnostic error = diagnostic_error(CODE_BAD_ARGUMENT, call->at,
                                        "bad argument: `%s` takes (%s), and this call gives it %zu",
                                        call->text, text_string(&parameters), call->children.count);
    diagnostic_note(&error, function->define->at, "it is defined here");
    paint_fail_with(paint, &error);
  }
  PaintScope inner = {.locals = function->is_local ? function : NULL, .time = scope->time, .in_define = true};
  const PaintNode *parameter = body->next;
  for (const PaintNode *argument = call->children.first; argument;
       argument = argument->next, parameter = parameter->next)
    bind_name(evaluator, &inner, parameter, evaluate(evaluator, argument, scope));

  CallFrame frame = {call, paint->frame, paint->frame ? paint->frame->depth + 1 : 1};
  if (frame.depth > MAX_CALLS)
    paint_fail(paint, CODE_RECURSION_TOO_DEEP, call->at,
               "recursion too deep: the limit is %d calls in progress; does `%s` reach a case that ends it?",
               MAX_CALLS, call->text);
  paint->frame = &frame;
  PaintValue result = evaluate_block(evaluator, body, inner);
  paint->frame = frame.caller;
  return result;
}

const PaintNode *chosen_branch(PaintEvaluator *evaluator, const PaintNode *call, PaintValue condition) {
  const PaintNode *first = call->children.first;
  if (!value_is_number(condition))
    paint_fail(evaluator->paint, CODE_BAD_ARGUMENT, first->at,
               "bad argument: `setif` takes (condition a b), and the condition is %s, not a number",
               value_kind_name(condition.kind));
  return value_real(condition) != 0 ? first->next : first->next->next;
}

static PaintValue evaluate_choice(PaintEvaluator *evaluator, const PaintNode *call, const PaintScope *scope) {
  if (call->children.count != 3)
    paint_fail(evaluator->paint, CODE_BAD_ARGUMENT, call->at,
               "bad argument: `setif` takes (condition a b), and this call gives it %zu",
               call->children.count);
  PaintValue condition = evaluate(evaluator, call->children.first, scope);
  if (condition.kind == VALUE_PENDING) return pending_choice(evaluator, call, scope, condition);
  return evaluate(evaluator, chosen_branch(evaluator, call, condition), scope);
}

static void evaluate_each(PaintEvaluator *evaluator, const PaintNode *parent, const PaintScope *scope,
                          PaintValue *values) {
  for (const PaintNode *child = parent->children.first; child; child = child->next)
    *values++ = evaluate(evaluator, child, scope);
}

static PaintValue evaluate_call(PaintEvaluator *evaluator, const PaintNode *call, const PaintScope *scope) {
  const NameBinding *function = find_function(evaluator, scope, call);
  if (function) return call_define(evaluator, call, scope, function);
  const Builtin *builtin = table_find(&evaluator->builtins, call->text);
  if (!builtin) report_undeclared(evaluator, scope, call);
  if (!builtin->run) return evaluate_choice(evaluator, call, scope);

  size_t count = call->children.count;
  PaintValue few[FEW_ARGUMENTS],
      *arguments = count > FEW_ARGUMENTS ? ARENA_ARRAY(evaluator->paint->arena, PaintValue, count) : few;
  evaluate_each(evaluator, call, scope, arguments);
  return call_builtin(evaluator, builtin, call, arguments, count);
}

static PaintValue evaluate_chain(PaintEvaluator *evaluator, const PaintNode *chain, const PaintScope *scope) {
  PaintValue result = evaluate(evaluator, chain->children.first, scope);
  for (const PaintNode *link = chain->children.first->next; link; link = link->next)
    result =
        operate(evaluator, link, link->operation, result, evaluate(evaluator, link->children.first, scope));
  return result;
}

static PaintValue evaluate_list(PaintEvaluator *evaluator, const PaintNode *node, const PaintScope *scope) {
  ValueList *list = list_new(evaluator->paint, node, node->children.count);
  evaluate_each(evaluator, node, scope, list->items);
  return (PaintValue){.kind = VALUE_LIST, .list = list};
}

static PaintValue evaluate_map(PaintEvaluator *evaluator, const PaintNode *node, const PaintScope *scope) {
  ValueMap *map = map_new(evaluator->paint, node, node->children.count);
  ValueEntry *entry = map->entries;
  for (const PaintNode *child = node->children.first; child; child = child->next)
    *entry++ = (ValueEntry){child->text, evaluate(evaluator, child->children.first, scope)};
  return (PaintValue){.kind = VALUE_MAP, .map = map};
}

PaintValue evaluate(PaintEvaluator *evaluator, const PaintNode *node, const PaintScope *scope) {
  paint_charge(evaluator->paint, node, 1);
  check_stack(evaluator, node);
  switch (node->kind) {
  case PAINT_NODE_INTEGER: return value_integer(node->integer);
  case PAINT_NODE_FLOAT: return (PaintValue){.kind = VALUE_FLOAT, .real = node->real};
  case PAINT_NODE_STRING: return (PaintValue){.kind = VALUE_STRING, .string = node->text};
  case PAINT_NODE_ROUTE: return (PaintValue){.kind = VALUE_ROUTE, .route = node->route};
  case PAINT_NODE_NAME: return variable_value(evaluator, scope, node);
  case PAINT_NODE_PLACEHOLDER: return pending_placeholder(evaluator, node);
  case PAINT_NODE_LIST: return evaluate_list(evaluator, node, scope);
  case PAINT_NODE_MAP: return evaluate_map(evaluator, node, scope);
  case PAINT_NODE_CALL: return evaluate_call(evaluator, node, scope);
  case PAINT_NODE_NEGATE: return negate(evaluator, node, evaluate(evaluator, node->children.first, scope));
  case PAINT_NODE_CHAIN: return evaluate_chain(evaluator, node, scope);
  default: return (PaintValue){0}; // the grammar puts the other kinds only where their parents handle them
  }
}

// `paint(r c [L>R])` alone changes nothing, and is nearly always meant as `r : paint(c [L>R])`.
static void warn_if_discarded(PaintEvaluator *evaluator, const PaintNode *statement, PaintValue value) {
  if (statement->kind != PAINT_NODE_CALL || value.kind != VALUE_REGION) return;
  const PaintNode *later = statement->next;
  while (later && (later->kind == PAINT_NODE_LET || later->kind == PAINT_NODE_DEFINE)) later = later->next;
  const PaintNode *first = statement->children.first;
  if (!later || later->kind == PAINT_NODE_INCLUDE || !first || first->kind != PAINT_NODE_NAME) return;
  static const char *const changers[] = {"paint", "code", "name", "colorpair", "place", "terminal", "mp"};
  for (size_t i = 0; i < COUNT_OF(changers); i++) {
    if (!string_equal(statement->text, changers[i])) continue;
    Diagnostic warning =
        diagnostic_warning(CODE_UNUSED_RESULT, statement->at,
                           "result is unused: `%s` leaves `%s` as it was; write `%s : %s(...)` to change it",
                           statement->text, first->text, first->text, statement->text);
    paint_say_once(evaluator->paint, NULL, &warning);
  }
}

static PaintValue evaluate_statement(PaintEvaluator *evaluator, const PaintNode *statement,
                                     PaintScope *scope) {
  if (statement->kind == PAINT_NODE_INCLUDE) {
    if (scope->in_define)
      paint_fail(evaluator->paint, CODE_SYNTAX_ERROR, statement->at,
                 "syntax error: `include` belongs at the top level, not in a `define`");
    return evaluate_include(evaluator, statement);
  }
  PaintValue value = {0};
  if (statement->kind == PAINT_NODE_LET || statement->kind == PAINT_NODE_UPDATE) {
    value = evaluate(evaluator, statement->children.first, scope);
  } else if (statement->kind != PAINT_NODE_DEFINE) {
    value = evaluate(evaluator, statement, scope);
    warn_if_discarded(evaluator, statement, value);
    return value;
  }
  bind_name(evaluator, scope, statement, value);
  return statement->kind == PAINT_NODE_UPDATE ? value : (PaintValue){0};
}

PaintValue evaluate_block(PaintEvaluator *evaluator, const PaintNode *block, PaintScope scope) {
  PaintValue result = {0};
  for (const PaintNode *statement = block->children.first; statement; statement = statement->next) {
    if (!scope.in_define) scope.time = evaluator->time;
    PaintValue value = evaluate_statement(evaluator, statement, &scope);
    if (value.kind == VALUE_NONE) continue;
    result = value;
    if (!scope.in_define) evaluator->paint->result = statement;
  }
  return result;
}

static void check_filled(Paint *paint, const ValueMap *map) {
  for (size_t i = 0; i < map->count; i++) {
    if (map->entries[i].value.kind != VALUE_PENDING) continue;
    const PaintNode *placeholder = pending_cause(map->entries[i].value);
    paint_fail(paint, CODE_NOT_BOUND, placeholder->at,
               "`%s` is not bound: no `rep` or `arrayplace` filled `@%s`", map->entries[i].key,
               placeholder->text);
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

static Region evaluate_program(PaintEvaluator *evaluator) {
  Paint *paint = evaluator->paint;
  register_builtins(evaluator);
  bind_settings(evaluator);
  PaintValue value = evaluate_file(evaluator, paint->source);
  if (!paint->result)
    paint_fail(paint, CODE_NO_LAYOUT, (Location){.source = paint->source},
               "no layout: the file must end with an expression that is a region");
  if (value.kind != VALUE_REGION || !value.region->rows)
    paint_fail(paint, CODE_NO_LAYOUT, paint->result->at,
               "no layout: the last expression must be a region with tiles, and this is %s",
               value.kind == VALUE_REGION ? "empty" : value_kind_name(value.kind));

  // The program has ended within its limit; finishing the layout has a budget of its own.
  paint->steps = 0;
  paint->call = paint->result;
  Region layout = region_map(paint, *value.region, check_tile_filled, NULL);
  return route_transports(paint, place_layout(paint, layout));
}

typedef struct Evaluation {
  Paint *paint;
  Region *layout;
  bool succeeded;
} Evaluation;

static void *evaluate_within_boundary(void *argument) {
  Evaluation *evaluation = argument;
  PaintEvaluator evaluator = {.paint = evaluation->paint, .stack_start = __builtin_frame_address(0)};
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
bool paint_evaluate(Paint *paint, const char *path, Region *layout) {
  paint->said.arena = paint->arena;
  paint->source = source_load(paint->arena, paint->diagnostics, paint->options->sources, path, (Location){0});
  if (!paint->source) return false;
  Evaluation evaluation = {paint, layout, false};
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, STACK_BYTES);
  pthread_t thread;
  int error = pthread_create(&thread, &attributes, evaluate_within_boundary, &evaluation);
  pthread_attr_destroy(&attributes);
  if (error)
    say_error(paint->diagnostics, CODE_OUT_OF_HOST_MEMORY, (Location){0},
              "out of host memory: no room for a stack of %d bytes (%s)", STACK_BYTES, strerror(error));
  else
    pthread_join(thread, NULL);
  return evaluation.succeeded;
}
