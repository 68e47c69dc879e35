// Passing the arguments of a call.
#pragma once

#include "lower/calls/specialize.h"

typedef struct Arguments {
  LowerFrame *callee;
  VEC(IrExpr *) values;
  VEC(IrTemp *) params;
  SpecializationKey key;
  bool by_address;  // arrays come as addresses, so that one copy serves them all
  IrBlock prologue; // of the callee
} Arguments;

// Evaluates a call's arguments and binds the callee's parameters. False after an error.
bool pass_arguments(Lower *lower, AstNode *call, Arguments *arguments, Hint hint);
