// The state that the scanner and the grammar share, and their actions.
#pragma once

#include "syntax/syntax.h"

// Bison's locations are offsets in the source.
typedef uint32_t Offset;

// What the brackets round a token hold. It decides whether `a -b` is one expression or two.
typedef enum Surroundings { AMONG_STATEMENTS, AMONG_ARGUMENTS, IN_PARENTHESES } Surroundings;

typedef struct OpenBracket {
  Surroundings holds;
  Offset at;
} OpenBracket;

typedef struct PaintParser {
  Paint *paint;
  const Source *source;
  Offset start, end; // of the token being scanned
  int previous;      // the token before it
  Offset previous_end;
  int prefix_operators; // how many stand just before it
  OpenBracket open[PAINT_MAX_NESTING];
  int open_count;
  int comment_depth;
  Offset comment_start;
  bool failed;
  PaintNode *file;
} PaintParser;

// Only the first error is reported. Returns the token that makes the grammar stop.
int paint_parser_error(PaintParser *parser, Offset at, const char *format, ...) PRINTF_LIKE(3);
// `closer` is the closing bracket that could also have come, or NULL.
void paint_parser_unexpected(PaintParser *parser, Offset at, const char *found, const char *wanted,
                             const char *closer);
void paint_parser_extension(PaintParser *parser, Offset at, const char *what);

// Each finishes the token from `start` to `end`, and returns its kind.
int paint_scan_integer(PaintParser *parser, PaintNode **node);
int paint_scan_float(PaintParser *parser, PaintNode **node);
int paint_scan_string(PaintParser *parser, PaintNode **node);
int paint_scan_route(PaintParser *parser, PaintNode **node);
// `mark` is the length of a leading `'` or `@`.
int paint_scan_word(PaintParser *parser, PaintNode **node, PaintNodeKind kind, size_t mark);
int paint_scan_operator(PaintParser *parser, PaintNode **node, PaintOperator operation);
int paint_scan_minus(PaintParser *parser, PaintNode **node);
int paint_scan_open(PaintParser *parser);
int paint_scan_close(PaintParser *parser);
int paint_scan_stray(PaintParser *parser, Offset at);
int paint_scan_end(PaintParser *parser);

PaintNode *paint_node_new(PaintParser *parser, PaintNodeKind kind, Offset at);
PaintNodes paint_nodes_append(PaintNodes nodes, PaintNode *node);
// Gives a token's node its final kind and its children.
PaintNode *paint_node_with(PaintNode *node, PaintNodeKind kind, PaintNodes children);
PaintNode *paint_node_over(PaintNode *node, PaintNodeKind kind, PaintNode *child);
// These return NULL after an error.
PaintNode *paint_node_operation(PaintParser *parser, PaintNode *left, PaintNode *operation, PaintNode *right);
PaintNode *paint_node_brackets(PaintParser *parser, Offset at, PaintNodes items);
PaintNode *paint_node_define(PaintParser *parser, PaintNode *name, PaintNodes parameters, PaintNode *body);
PaintNode *paint_node_update(PaintParser *parser, PaintNode *name, PaintNode *function, PaintNodes arguments);
