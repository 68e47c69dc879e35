// Checks what does not depend on a parameter's value or on a call's arguments: names, jumps, attributes and
// recursion. It sees all of the source, where `lower` sees only what can run.
#pragma once

#include "syntax/ast.h"

typedef enum AttributeKey {
  ATTRIBUTE_UTHREAD,
  ATTRIBUTE_VECTORIZE,
  ATTRIBUTE_DOT_STATE,
  ATTRIBUTE_DOT_LOAD,
  ATTRIBUTE_DOT_ID,
  ATTRIBUTE_COUNT, // those above apply to statements
  ATTRIBUTE_TEARDOWN,
  ATTRIBUTE_DIRECTION,
  ATTRIBUTE_QUEUE,
  ATTRIBUTE_INPUT_QUEUE,
  ATTRIBUTE_OUTPUT_QUEUE,
  ATTRIBUTE_IGNORED,
} AttributeKey;

typedef struct Checked {
  AstNode *kernel, *main; // `main` may be NULL
  AstNodes bound;         // the declarators that Paint binds, in order: parameters and sockets
  AstNodes defaults;      // the attributes of the command line
  bool keeps_sums;        // `dot.state` appears somewhere
} Checked;

// Fills in the tree's "what `check` finds". False after an error.
bool check_kernel(Unit *unit, AstNode *kernel, Checked *checked);
