// The state that the scanner and the grammar share, and their actions.
#pragma once

#include "syntax/syntax.h"

// Bison's locations are offsets in the source.
typedef uint32_t Offset;

// What the brackets round a token hold. It decides whether `a -b` is one expression or two.
typedef enum Surroundings { AMONG_STATEMENTS, AMONG_ARGUMENTS, IN_PARENTHESES } Surroundings;

typedef struct Bracket {
  Surroundings holds;
  Offset at;
} Bracket;

typedef struct Parser {
  Paint *paint;
  const Source *source;
  Offset start, end; // of the token being scanned
  int previous;      // the token before it
  Offset previous_end;
  int prefix_operators; // how many stand just before it
  Bracket open[MAX_NESTING];
  int open_count;
  int comment_depth;
  Offset comment_start;
  bool failed;
  Node *file;
} Parser;

// Only the first error is reported. Returns the token that makes the grammar stop.
int parser_error(Parser *parser, Offset at, const char *format, ...) PRINTF_LIKE(3);
// `closer` is the closing bracket that could also have come, or NULL.
void parser_unexpected(Parser *parser, Offset at, const char *found, const char *wanted, const char *closer);
void parser_extension(Parser *parser, Offset at, const char *what);

// Each finishes the token from `start` to `end`, and returns its kind.
int scan_integer(Parser *parser, Node **node);
int scan_float(Parser *parser, Node **node);
int scan_string(Parser *parser, Node **node);
int scan_route(Parser *parser, Node **node);
// `mark` is the length of a leading `'` or `@`.
int scan_word(Parser *parser, Node **node, NodeKind kind, size_t mark);
int scan_operator(Parser *parser, Node **node, Operator operation);
int scan_minus(Parser *parser, Node **node);
int scan_open(Parser *parser);
int scan_close(Parser *parser);
int scan_stray(Parser *parser, Offset at);
int scan_end(Parser *parser);

Node *node_new(Parser *parser, NodeKind kind, Offset at);
Nodes nodes_append(Nodes nodes, Node *node);
// Gives a token's node its final kind and its children.
Node *node_with(Node *node, NodeKind kind, Nodes children);
Node *node_over(Node *node, NodeKind kind, Node *child);
// These return NULL after an error.
Node *node_operation(Parser *parser, Node *left, Node *operation, Node *right);
Node *node_brackets(Parser *parser, Offset at, Nodes items);
Node *node_define(Parser *parser, Node *name, Nodes parameters, Node *body);
Node *node_update(Parser *parser, Node *name, Node *function, Nodes arguments);
