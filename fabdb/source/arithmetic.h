// Tungsten's arithmetic on values of the kind VALUE_NUMBER. A double holds every value of every type, so each
// operation is done in that or in 64 bits, and then rounded or wrapped once.
#pragma once

#include "source/expression.h"
#include "syntax/ast.h"

Value number_of_bits(ScalarType type, uint32_t bits);
Value number_literal(double exact, bool is_float);
Value number_truth(bool truth);
double number_exact(Value value);
Value number_converted(Value value, ScalarType type);
Value number_unary(AstOp op, Value value);
// Sets `*problem` if it has no result.
Value number_operate(AstOp op, Value a, Value b, const char **problem);
