// Paint's syntax tree, and the parser's entry point.
#pragma once

#include "context.h"

enum { MAX_NESTING = 256, MAX_OPERATORS = 4096 };

typedef enum NodeKind {
  NODE_INTEGER,
  NODE_FLOAT,
  NODE_STRING, // a symbol too
  NODE_ROUTE,
  NODE_NAME,
  NODE_PLACEHOLDER,
  NODE_LIST,
  NODE_MAP,   // children: entries
  NODE_ENTRY, // text: the key; child: the value
  NODE_CALL,  // text: the function
  NODE_NEGATE,
  NODE_CHAIN,    // children: an operand, then operators; flat, so that a long sum needs no deep recursion
  NODE_OPERATOR, // child: the right operand
  NODE_LET,      // text: the name; child: the value
  NODE_UPDATE,   // `x : f(a)`; text: the name; child: the call `f(x a)`
  NODE_DEFINE,   // text: the name; children: the body, then the parameters
  NODE_INCLUDE,  // text: the file
  NODE_BLOCK,
} NodeKind;

typedef enum Operator {
  OPERATOR_ADD,
  OPERATOR_SUBTRACT,
  OPERATOR_MULTIPLY,
  OPERATOR_DIVIDE,
  OPERATOR_FLOOR_DIVIDE,
  OPERATOR_REMAINDER,
  OPERATOR_MODULO, // only as `mod(a b)`
  OPERATOR_EQUAL,
  OPERATOR_NOT_EQUAL,
  OPERATOR_LESS,
  OPERATOR_LESS_EQUAL,
  OPERATOR_GREATER,
  OPERATOR_GREATER_EQUAL,
} Operator;

typedef struct Nodes {
  Node *first, *last;
  size_t count;
} Nodes;

struct Node {
  NodeKind kind;
  int operators; // how many this expression has, outside calls and lists
  Location at;
  union {
    const char *text; // from paint_name
    int64_t integer;
    double real;
    Operator operation;
    const struct RouteText *route;
  };
  Nodes children;
  Node *next;
};

// A NODE_BLOCK, or NULL after an error. It never leaves through the error boundary.
const Node *paint_parse(Paint *paint, const Source *source);
