// Paint's syntax tree, and the parser's entry point.
#pragma once

#include "context.h"

enum { PAINT_MAX_NESTING = 256, MAX_OPERATORS = 4096 };

typedef enum PaintNodeKind {
  PAINT_NODE_INTEGER,
  PAINT_NODE_FLOAT,
  PAINT_NODE_STRING, // a symbol too
  PAINT_NODE_ROUTE,
  PAINT_NODE_NAME,
  PAINT_NODE_PLACEHOLDER,
  PAINT_NODE_LIST,
  PAINT_NODE_MAP,   // children: entries
  PAINT_NODE_ENTRY, // text: the key; child: the value
  PAINT_NODE_CALL,  // text: the function
  PAINT_NODE_NEGATE,
  PAINT_NODE_CHAIN, // children: an operand, then operators; flat, so that a long sum needs no deep recursion
  PAINT_NODE_OPERATOR, // child: the right operand
  PAINT_NODE_LET,      // text: the name; child: the value
  PAINT_NODE_UPDATE,   // `x : f(a)`; text: the name; child: the call `f(x a)`
  PAINT_NODE_DEFINE,   // text: the name; children: the body, then the parameters
  PAINT_NODE_INCLUDE,  // text: the file
  PAINT_NODE_BLOCK,
} PaintNodeKind;

typedef enum PaintOperator {
  PAINT_ADD,
  PAINT_SUBTRACT,
  PAINT_MULTIPLY,
  PAINT_DIVIDE,
  PAINT_FLOOR_DIVIDE,
  PAINT_REMAINDER,
  PAINT_MODULO, // only as `mod(a b)`
  PAINT_EQUAL,
  PAINT_NOT_EQUAL,
  PAINT_LESS,
  PAINT_LESS_EQUAL,
  PAINT_GREATER,
  PAINT_GREATER_EQUAL,
} PaintOperator;

typedef struct PaintNodes {
  PaintNode *first, *last;
  size_t count;
} PaintNodes;

struct PaintNode {
  PaintNodeKind kind;
  int operators;   // how many this expression has, outside calls and lists
  Location at;     // of a call or a binding, only the name
  Location extent; // for editors: all of a statement or a call
  union {
    const char *text; // from paint_name
    int64_t integer;
    double real;
    PaintOperator operation;
    const struct RouteText *route;
  };
  PaintNodes children;
  PaintNode *next;
};

// A PAINT_NODE_BLOCK, or NULL after an error. It never leaves through the error boundary.
const PaintNode *paint_parse(Paint *paint, const Source *source);
// The same, but after syntax errors it gives the tree of the repaired text, if there is one. A name that a
// repair has put in has an empty span.
const PaintNode *paint_parse_repairing(Paint *paint, const Source *source);
