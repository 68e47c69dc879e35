// Calling a built-in: its arguments are checked against its signature first.
#include "language/evaluator.h"

#include <string.h>

void register_builtins(PaintEvaluator *evaluator) {
  const Builtin *tables[] = {VALUE_BUILTINS, REGION_BUILTINS};
  for (size_t i = 0; i < COUNT_OF(tables); i++)
    for (const Builtin *builtin = tables[i]; builtin->name; builtin++)
      table_set(evaluator->paint->arena, &evaluator->builtins, builtin->name, (void *)builtin);
}

void bad_argument(const Call *call, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *problem = arena_vprintf(call->paint->arena, format, arguments);
  va_end(arguments);
  paint_fail(call->paint, CODE_BAD_ARGUMENT, call->node->at, "bad argument: `%s` takes (%s), and %s",
             call->builtin->name, call->builtin->usage, problem);
}

static bool is_list_of_regions(PaintValue value) {
  for (size_t i = 0; value.kind == VALUE_LIST && i < value.list->count; i++)
    if (value.list->items[i].kind != VALUE_REGION) return false;
  return value.kind == VALUE_LIST;
}

// NULL if the value suits the letter, and otherwise what would.
static const char *unmet(char letter, PaintValue value) {
  PaintValueKind kind;
  switch (letter) {
  case 'R': return value.kind == VALUE_REGION || is_list_of_regions(value) ? NULL : "a region";
  case 's':
    return value.kind == VALUE_INTEGER && value.integer >= 0 ? NULL : "a size, which is an integer from 0";
  case 'n': return value_is_number(value) ? NULL : "a number";
  case 'm':
    return value.kind == VALUE_MAP || (value.kind == VALUE_LIST && !value.list->count) ? NULL : "a map";
  case 'r': kind = VALUE_REGION; break;
  case 'i': kind = VALUE_INTEGER; break;
  case 'c': kind = VALUE_COLOR; break;
  case 'b': kind = VALUE_BANK; break;
  case 't': kind = VALUE_STRING; break;
  case 'l': kind = VALUE_LIST; break;
  case 'p': kind = VALUE_ROUTE; break;
  default: return NULL;
  }
  return value.kind == kind ? NULL : value_kind_name(kind);
}

static void check_arguments(const Call *call) {
  const char *signature = call->builtin->signature;
  size_t required = strcspn(signature, "?*"), length = strlen(signature);
  bool repeats = length && signature[length - 1] == '*';
  if (call->count < required || (!repeats && call->count > length - (length > required)))
    bad_argument(call, "this call gives it %zu", call->count);
  const char *letter = signature;
  for (size_t i = 0; i < call->count; i++) {
    if (*letter == '?') letter++;
    PaintValue value = call->arguments[i];
    const char *wanted = unmet(*letter, value);
    if (wanted)
      bad_argument(call, "argument %zu is %s%s, not %s", i + 1,
                   value.kind == VALUE_STRING ? "the string " : "", paint_value_text(call->paint, value),
                   wanted);
    if (letter[1] != '*') letter++;
  }
}

PaintValue call_builtin(PaintEvaluator *evaluator, const Builtin *builtin, const PaintNode *node,
                        const PaintValue *arguments, size_t count) {
  Paint *paint = evaluator->paint;
  if (builtin->is_extension && paint->options->portable) paint_extension(paint, node->at, builtin->name);
  for (size_t i = 0; builtin->waits && i < count; i++)
    if (arguments[i].kind == VALUE_PENDING)
      return pending_operation(evaluator, node, builtin, arguments, count);
  Call call = {evaluator, paint, node, builtin, arguments, count};
  check_arguments(&call);
  const PaintNode *outer = paint->call;
  paint->call = node;
  PaintValue result = builtin->run(&call);
  paint->call = outer;
  return result;
}

const ValueMap *map_argument(const Call *call, size_t index) {
  bool given = index < call->count && call->arguments[index].kind == VALUE_MAP;
  return given ? call->arguments[index].map : map_new(call->paint, call->node, 0);
}
