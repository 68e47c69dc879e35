// The operators: on 64-bit integers that never wrap, and on doubles.
#include "language/evaluator.h"

#include <math.h>

static const char *const SPELLINGS[] = {
    [OPERATOR_ADD] = "+",           [OPERATOR_SUBTRACT] = "-",      [OPERATOR_MULTIPLY] = "*",
    [OPERATOR_DIVIDE] = "/",        [OPERATOR_FLOOR_DIVIDE] = "//", [OPERATOR_REMAINDER] = "%",
    [OPERATOR_MODULO] = "mod",      [OPERATOR_EQUAL] = "==",        [OPERATOR_NOT_EQUAL] = "!=",
    [OPERATOR_LESS] = "<",          [OPERATOR_LESS_EQUAL] = "<=",   [OPERATOR_GREATER] = ">",
    [OPERATOR_GREATER_EQUAL] = ">="};

// `order` is negative, zero or positive.
static bool compare(Operator operation, int order) {
  switch (operation) {
  case OPERATOR_EQUAL: return order == 0;
  case OPERATOR_NOT_EQUAL: return order != 0;
  case OPERATOR_LESS: return order < 0;
  case OPERATOR_LESS_EQUAL: return order <= 0;
  case OPERATOR_GREATER: return order > 0;
  default: return order >= 0;
  }
}

// False if the result does not fit.
static bool integer_result(Operator operation, int64_t a, int64_t b, int64_t *result) {
  if (operation == OPERATOR_ADD) return !__builtin_add_overflow(a, b, result);
  if (operation == OPERATOR_SUBTRACT) return !__builtin_sub_overflow(a, b, result);
  if (operation == OPERATOR_MULTIPLY) return !__builtin_mul_overflow(a, b, result);
  int64_t remainder = b == -1 ? 0 : a % b;
  bool rounded_up = remainder && (remainder < 0) != (b < 0);
  if (operation == OPERATOR_REMAINDER || operation == OPERATOR_MODULO) {
    *result = operation == OPERATOR_MODULO && rounded_up ? remainder + b : remainder;
    return true;
  }
  if (a == INT64_MIN && b == -1) return false;
  *result = a / b - (operation == OPERATOR_FLOOR_DIVIDE && rounded_up);
  return true;
}

static double float_result(Operator operation, double a, double b) {
  switch (operation) {
  case OPERATOR_ADD: return a + b;
  case OPERATOR_SUBTRACT: return a - b;
  case OPERATOR_MULTIPLY: return a * b;
  case OPERATOR_DIVIDE: return a / b;
  case OPERATOR_FLOOR_DIVIDE: return floor(a / b);
  case OPERATOR_REMAINDER: return fmod(a, b);
  default: return a - b * floor(a / b);
  }
}

static Value operate_on_numbers(Paint *paint, const Node *node, Operator operation, Value a, Value b) {
  bool integers = a.kind == VALUE_INTEGER && b.kind == VALUE_INTEGER;
  double x = value_real(a), y = value_real(b);
  if (operation >= OPERATOR_EQUAL)
    return value_integer(
        compare(operation, integers ? (a.integer > b.integer) - (a.integer < b.integer) : (x > y) - (x < y)));
  if (operation >= OPERATOR_DIVIDE && y == 0) paint_fail(paint, node->at, "division by zero");
  Value result = {.kind = integers ? VALUE_INTEGER : VALUE_FLOAT};
  if (!integers) result.real = float_result(operation, x, y);
  if (integers ? !integer_result(operation, a.integer, b.integer, &result.integer) : !isfinite(result.real))
    paint_fail(paint, node->at, "%s %s %s does not fit in 64 bits", value_text(paint, a),
               SPELLINGS[operation], value_text(paint, b));
  return result;
}

Value operate(Evaluator *evaluator, const Node *node, Operator operation, Value a, Value b) {
  if (value_is_number(a) && value_is_number(b))
    return operate_on_numbers(evaluator->paint, node, operation, a, b);
  if (a.kind == VALUE_PENDING || b.kind == VALUE_PENDING)
    return pending_operation(evaluator, node, NULL, (Value[]){a, b}, 2);
  bool is_equality = operation == OPERATOR_EQUAL || operation == OPERATOR_NOT_EQUAL;
  if (is_equality && a.kind == b.kind && (a.kind == VALUE_STRING || a.kind == VALUE_COLOR))
    return value_integer(compare(operation, a.integer != b.integer));
  paint_fail(evaluator->paint, node->at, "bad argument: `%s` takes two numbers%s, not %s and %s%s",
             SPELLINGS[operation], is_equality ? ", strings or colors" : "", value_kind_name(a.kind),
             value_kind_name(b.kind),
             operation == OPERATOR_FLOOR_DIVIDE ? "; a comment is written (* like this *)" : "");
}

Value negate(Evaluator *evaluator, const Node *node, Value value) {
  if (value.kind == VALUE_PENDING) return pending_operation(evaluator, node, NULL, &value, 1);
  if (!value_is_number(value))
    paint_fail(evaluator->paint, node->at, "bad argument: `-` takes a number, not %s",
               value_kind_name(value.kind));
  return operate_on_numbers(evaluator->paint, node, OPERATOR_MULTIPLY, value_integer(-1), value);
}
