// The operators: on 64-bit integers that never wrap, and on doubles.
#include "language/evaluator.h"

#include <math.h>

static const char *const SPELLINGS[] = {
    [PAINT_ADD] = "+",           [PAINT_SUBTRACT] = "-",  [PAINT_MULTIPLY] = "*",    [PAINT_DIVIDE] = "/",
    [PAINT_FLOOR_DIVIDE] = "//", [PAINT_REMAINDER] = "%", [PAINT_MODULO] = "mod",    [PAINT_EQUAL] = "==",
    [PAINT_NOT_EQUAL] = "!=",    [PAINT_LESS] = "<",      [PAINT_LESS_EQUAL] = "<=", [PAINT_GREATER] = ">",
    [PAINT_GREATER_EQUAL] = ">="};

// `order` is negative, zero or positive.
static bool compare(PaintOperator operation, int order) {
  switch (operation) {
  case PAINT_EQUAL: return order == 0;
  case PAINT_NOT_EQUAL: return order != 0;
  case PAINT_LESS: return order < 0;
  case PAINT_LESS_EQUAL: return order <= 0;
  case PAINT_GREATER: return order > 0;
  default: return order >= 0;
  }
}

// False if the result does not fit.
static bool integer_result(PaintOperator operation, int64_t a, int64_t b, int64_t *result) {
  if (operation == PAINT_ADD) return !__builtin_add_overflow(a, b, result);
  if (operation == PAINT_SUBTRACT) return !__builtin_sub_overflow(a, b, result);
  if (operation == PAINT_MULTIPLY) return !__builtin_mul_overflow(a, b, result);
  int64_t remainder = b == -1 ? 0 : a % b;
  bool rounded_up = remainder && (remainder < 0) != (b < 0);
  if (operation == PAINT_REMAINDER || operation == PAINT_MODULO) {
    *result = operation == PAINT_MODULO && rounded_up ? remainder + b : remainder;
    return true;
  }
  if (a == INT64_MIN && b == -1) return false;
  *result = a / b - (operation == PAINT_FLOOR_DIVIDE && rounded_up);
  return true;
}

static double float_result(PaintOperator operation, double a, double b) {
  switch (operation) {
  case PAINT_ADD: return a + b;
  case PAINT_SUBTRACT: return a - b;
  case PAINT_MULTIPLY: return a * b;
  case PAINT_DIVIDE: return a / b;
  case PAINT_FLOOR_DIVIDE: return floor(a / b);
  case PAINT_REMAINDER: return fmod(a, b);
  default: return a - b * floor(a / b);
  }
}

static PaintValue operate_on_numbers(Paint *paint, const PaintNode *node, PaintOperator operation,
                                     PaintValue a, PaintValue b) {
  bool integers = a.kind == VALUE_INTEGER && b.kind == VALUE_INTEGER;
  double x = value_real(a), y = value_real(b);
  if (operation >= PAINT_EQUAL)
    return value_integer(
        compare(operation, integers ? (a.integer > b.integer) - (a.integer < b.integer) : (x > y) - (x < y)));
  if (operation >= PAINT_DIVIDE && y == 0)
    paint_fail(paint, CODE_DIVISION_BY_ZERO, node->at, "division by zero");
  PaintValue result = {.kind = integers ? VALUE_INTEGER : VALUE_FLOAT};
  if (!integers) result.real = float_result(operation, x, y);
  if (integers ? !integer_result(operation, a.integer, b.integer, &result.integer) : !isfinite(result.real))
    paint_fail(paint, CODE_DOES_NOT_FIT, node->at, "%s %s %s does not fit in 64 bits",
               paint_value_text(paint, a), SPELLINGS[operation], paint_value_text(paint, b));
  return result;
}

PaintValue operate(PaintEvaluator *evaluator, const PaintNode *node, PaintOperator operation, PaintValue a,
                   PaintValue b) {
  if (value_is_number(a) && value_is_number(b))
    return operate_on_numbers(evaluator->paint, node, operation, a, b);
  if (a.kind == VALUE_PENDING || b.kind == VALUE_PENDING)
    return pending_operation(evaluator, node, NULL, (PaintValue[]){a, b}, 2);
  bool is_equality = operation == PAINT_EQUAL || operation == PAINT_NOT_EQUAL;
  if (is_equality && a.kind == b.kind && (a.kind == VALUE_STRING || a.kind == VALUE_COLOR))
    return value_integer(compare(operation, a.integer != b.integer));
  paint_fail(evaluator->paint, CODE_BAD_ARGUMENT, node->at,
             "bad argument: `%s` takes two numbers%s, not %s and %s%s", SPELLINGS[operation],
             is_equality ? ", strings or colors" : "", value_kind_name(a.kind), value_kind_name(b.kind),
             operation == PAINT_FLOOR_DIVIDE ? "; a comment is written (* like this *)" : "");
}

PaintValue negate(PaintEvaluator *evaluator, const PaintNode *node, PaintValue value) {
  if (value.kind == VALUE_PENDING) return pending_operation(evaluator, node, NULL, &value, 1);
  if (!value_is_number(value))
    paint_fail(evaluator->paint, CODE_BAD_ARGUMENT, node->at, "bad argument: `-` takes a number, not %s",
               value_kind_name(value.kind));
  return operate_on_numbers(evaluator->paint, node, PAINT_MULTIPLY, value_integer(-1), value);
}
