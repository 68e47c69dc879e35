// The order of the optimizer's passes.
#include "optimize/passes.h"

void ir_optimize(IrProgram *program) {
  IrFunctionList functions = ir_live_functions(program);
  give_way_to_background(program, functions);
  VEC_EACH (function, functions) share_temps(program, *function);
  inline_calls(program);
  propagate(program);
  prune(program);
}

void optimize_loops(IrProgram *program) {
  unroll_loops(program);
  propagate(program);
  prune(program);
  hoist_invariants(program);
}
