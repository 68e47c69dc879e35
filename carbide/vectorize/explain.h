// What `explain` says of each loop.
#pragma once

#include "vectorize/plan.h"

// One thing to say of one loop of the source, and the copies of its function for which it holds.
typedef struct Explanation {
  Location at;
  const char *text, *function;
  VEC(const char *) calls;
} Explanation;

typedef struct Explainer {
  IrProgram *program;
  const IrFunction *function; // whose loops are being planned
  VEC(Explanation *) list;
  Table known;            // the same, by place and text
  const IrStmt **callers; // by function ID: its first call
  Said said;
} Explainer;

Explainer new_explainer(IrProgram *program);
// Also warns, with or without `explain`, if only a probe keeps the loop scalar.
void explain_loop(Explainer *explainer, const VectorPlan *plan, const IrStmt *loop);
void say_explanations(Explainer *explainer);
